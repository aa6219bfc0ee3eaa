import type { Timing as AgentTiming, TpmPort } from "@ingot/agent-core";
import type { SimulatedBmcOptions, SimulatedRedfishOptions } from "./bmc/index.ts";
import { defaultFirmwareQuirks, type FirmwareQuirks } from "./firmware/quirks.ts";
import type { DhcpQuirk } from "./firmware/dhcp-quirks.ts";
import type { Gate } from "./gate.ts";
import type { HardwareOptions } from "./hardware.ts";
import type { Cable } from "./switch.ts";

/** Where boot-service listens, each as "host:port" in the subnet of the machine's `address`. */
export interface Network {
  dhcp: string;
  pxe: string;
  tftp: string;
}

/** Ways in which machines differ and fail. Each can be changed while the machine runs. */
export interface MachineQuirks extends FirmwareQuirks {
  /** The only NIC that is plugged into the boot network, as an index into `macs`. */
  bootNic: number;
  /** The tag of the boot network on that NIC, or 0 for none. Software that is not told it has no network. */
  bootVlan: number;
  /** Firmware adds that tag where iPXE cannot see it. */
  firmwareHidesVlan: boolean;
  /** The boot network has no DHCP: no network boot works, nor does software that is given no address. */
  noDhcp: boolean;
  /** What firmware tries first, unless the BMC has said otherwise for one boot. */
  bootFirst: "network" | "disk";
  dhcpQuirks: DhcpQuirk[];
  /** Firmware boots only from a DHCP reply that also gives it an address. */
  ignoresProxyOffers: boolean;
  /** Its DHCP comes through a relay from the network that has this address, so a Subnet can serve it. Empty for none. */
  relayedFrom: string;
  /** iPXE spells the UUID with its first three fields reversed. */
  ipxeSwapsUuid: boolean;
  ipxeUpperCaseUuid: boolean;
  /** iPXE reuses its HTTP connection, as the real one does. Otherwise each request may reach another replica. */
  ipxeKeepsAlive: boolean;
  /** The boot NIC's addresses as the agent reports them, in CIDR form. No traffic uses them. */
  addresses: string[];
  /** What the agent sees on each NIC. By default the first has a link to a switch that speaks LLDP. */
  cables: (Cable | undefined)[];
  /** How often switches speak, and so how long after the agent starts they first do. */
  lldpEveryMs: number;
  /** The agent dies as it is about to write. The machine stays on, and nothing more is heard from it. */
  agentHangsInWipe: boolean;
  /** Starts the chip that answers as its TPM, such as swtpm. Without one the TPM is listed, but has no key. */
  tpmChip: () => Promise<TpmPort | undefined>;
  /** The private key that the agent finds on a USB stick, in PEM. Empty for none. */
  machineKey: string;
  /** The agent cannot load another kernel, and has to reboot. */
  kexecFails: boolean;
  /** Every Environment and installed system behaves towards Ingot as Talos does. */
  talos: boolean;
  /** Rejects for a config that Talos should fail to load. */
  talosChecksConfig: (config: string) => Promise<unknown>;
  /** What runs on the machine takes no notice of a request to shut down. */
  ignoresShutdown: boolean;
  installerSkipsFetch: boolean;
  installerSkipsMark: boolean;
  /** The installer waits before this step for as long as the switch names it. */
  installerPausesBefore: "fetch" | "write" | "mark" | "reboot" | "nothing";
  /** Having marked itself installed, the installer reboots once this says so. */
  installerMayReboot: () => Promise<boolean>;
}

export interface MachineTiming {
  /** From power-on or reboot to the first boot attempt. */
  postMs: number;
  /** Between attempts to boot, and between the installer's tries. */
  retryMs: number;
  /** How long firmware and iPXE keep asking for a DHCP answer. */
  dhcpMs: number;
  /** How long one second of a loader's `sleep` or `prompt` takes. */
  ipxeSecondMs: number;
}

export interface MachineOptions extends HardwareOptions, Partial<MachineQuirks>, Partial<MachineTiming> {
  /** Holds the disks, and all else that outlives the process. Without it, the machine lives in memory. */
  dir?: string;
  /** Read the files in `dir` once, and write them without waiting for the drive. Others' changes then go unseen. */
  cachesDisks?: boolean;
  network: Network;
  /** The address of this host that the machine sends from and its BMC listens on. The default is 127.0.0.1. */
  address?: string;
  /** How the machine's power is managed. The default is "ipmi". */
  bmc?: "ipmi" | "redfish" | "http" | "none";
  /** The port of a new machine's BMC. The default is a free one. */
  bmcPort?: number;
  /** Factory users and quirks of an IPMI BMC. */
  bmcOptions?: Omit<SimulatedBmcOptions, "chassis" | "host" | "port" | "usersFile">;
  /** The login and quirks of a Redfish BMC. */
  redfishOptions?: Omit<SimulatedRedfishOptions, "chassis" | "host" | "port" | "identityFile">;
  agentTiming?: Partial<AgentTiming>;
  /** Shared with other machines, to limit how many run firmware, and how many an agent or installer, at once. */
  gates?: { firmware?: Gate; software?: Gate };
}

export const DEFAULT_TIMING: MachineTiming = { postMs: 100, retryMs: 1000, dhcpMs: 30_000, ipxeSecondMs: 100 };

// Simulated services come back in seconds, and nobody wants to wait for a rack's worth of back-off.
export const DEFAULT_AGENT_TIMING: Partial<AgentTiming> = { maxRetryMs: 2000, addressPollMs: 1000, lldpMs: 2000 };

export function defaultQuirks(address: string): MachineQuirks {
  return {
    ...defaultFirmwareQuirks,
    bootNic: 0,
    bootVlan: 0,
    firmwareHidesVlan: false,
    noDhcp: false,
    bootFirst: "network",
    dhcpQuirks: [],
    ignoresProxyOffers: false,
    relayedFrom: "",
    ipxeSwapsUuid: false,
    ipxeUpperCaseUuid: false,
    ipxeKeepsAlive: false,
    addresses: [address],
    cables: [{ speedMbps: 25_000, lldp: { systemName: "sim-switch", portId: "Ethernet1" } }],
    lldpEveryMs: 150,
    agentHangsInWipe: false,
    tpmChip: () => Promise.resolve(undefined),
    machineKey: "",
    kexecFails: false,
    talos: false,
    talosChecksConfig: () => Promise.resolve(),
    ignoresShutdown: false,
    installerSkipsFetch: false,
    installerSkipsMark: false,
    installerPausesBefore: "nothing",
    installerMayReboot: () => Promise.resolve(true),
  };
}
