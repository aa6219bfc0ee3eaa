/** Ways in which firmware, NICs and the path to the TFTP server differ. */
export interface FirmwareQuirks {
  /** UEFI firmware starts only signed programs: shim, and not iPXE. */
  secureBoot: boolean;
  /** With Secure Boot on, shim trusts the agent's kernel, and no Environment's. */
  distrustsEnvironments: boolean;
  /** The site's DHCP server does not name Ingot as the next server, so GRUB waits at its prompt. */
  grubLacksServer: boolean;
  /** The only UEFI build of iPXE that can drive the NIC. GRUB uses the same driver as "snp". */
  nicNeeds: "nothing" | "snp" | "ipxe";
  /** When firmware halts instead of trying its disks: after a loader's `exit`, or after its failure too. */
  haltsAfter: "nothing" | "exit" | "exitOrFailure";
  /** UEFI firmware asks for a file's size, aborts, and asks again. */
  tftpProbesSize: boolean;
  /** What UEFI firmware asks for. A small one makes the block numbers roll over. */
  tftpBlockBytes: number;
  /** How firmware spells its request. "endMark" adds 0xFF to the name, and "upperCase" is for the mode and options. */
  tftpSpelling: "plain" | "slash" | "backslash" | "endMark" | "upperCase";
  /** Replies from any port but the one that was asked are dropped. */
  tftpBehindNat: boolean;
  /** A firewall drops every request. */
  tftpIsBlocked: boolean;
  /** Every request and acknowledgement arrives twice, one block is lost, and one comes again late. */
  tftpIsLossy: boolean;
}

export const defaultFirmwareQuirks: FirmwareQuirks = {
  secureBoot: false,
  distrustsEnvironments: false,
  grubLacksServer: false,
  nicNeeds: "nothing",
  haltsAfter: "nothing",
  tftpProbesSize: true,
  tftpBlockBytes: 1468,
  tftpSpelling: "plain",
  tftpBehindNat: false,
  tftpIsBlocked: false,
  tftpIsLossy: false,
};
