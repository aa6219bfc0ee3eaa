import { z } from "zod";
import { flag, rules } from "./common.ts";
import { ipAddress, macAddress, vlanId } from "./network.ts";

export const uefiPrograms = ["snp", "ipxe", "shim"] as const;

export const serverBoot = z
  .object({
    method: z
      .enum(["network", "virtualMedia"])
      .optional()
      .describe("virtualMedia has a Redfish BMC boot an ISO made for this Server. Unset is network."),
    uefiProgram: z
      .enum(uefiPrograms)
      .optional()
      .describe(
        "What UEFI firmware is given: iPXE on the firmware's NIC driver (snp) or its own (ipxe), or shim and GRUB for Secure Boot.",
      ),
    kexec: flag("False makes the agent restart the machine, in the place of starting the next kernel itself."),
    mac: macAddress
      .optional()
      .describe("The interface on the boot network. Unset is the one that the machine boots from."),
    vlan: vlanId.optional().describe("The boot network's tag on that interface."),
    address: z
      .string()
      .max(49)
      .meta(rules(["isCIDR(self)", "must be an address with its prefix length, such as 10.0.0.5/24"]))
      .optional()
      .describe("A static address with its prefix length, in the place of DHCP."),
    router: ipAddress.optional().describe("The default route that goes with address."),
    dns: z.array(ipAddress).max(3).optional().describe("The name servers that go with address."),
  })
  .meta(
    rules(
      [
        "has(self.address) || !(has(self.router) || has(self.dns))",
        "router and dns go with address: set it, or leave them to DHCP",
      ],
      [
        "!has(self.address) || !has(self.router) || self.address.contains(':') == self.router.contains(':')",
        "router and address must both be IPv4, or both IPv6",
      ],
    ),
  );

const notVirtualMedia = "!has(self.boot) || !has(self.boot.method) || self.boot.method != 'virtualMedia'";

/** For a Server's spec. */
export const virtualMediaRules: [rule: string, message: string][] = [
  [
    `${notVirtualMedia} || (has(self.bmc) && has(self.bmc.interface) && self.bmc.interface == 'redfish')`,
    "boot.method virtualMedia needs a BMC with interface redfish",
  ],
  [
    `${notVirtualMedia} || !has(self.pxeMode) || self.pxeMode != 'bios'`,
    "boot.method virtualMedia needs UEFI, so pxeMode cannot be bios",
  ],
];

export type UefiProgram = (typeof uefiPrograms)[number];
