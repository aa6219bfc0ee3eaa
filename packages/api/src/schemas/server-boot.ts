import { z } from "zod";
import { rules } from "./common.ts";
import { ipAddress, macAddress, vlanId } from "./network.ts";

export const uefiPrograms = ["snp", "ipxe", "shim"] as const;

export const serverBoot = z.object({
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
});

export type UefiProgram = (typeof uefiPrograms)[number];
