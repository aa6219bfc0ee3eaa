import { z } from "zod";
import { flag, objectName, rules, sharedAs } from "./common.ts";
import { vlanId } from "./network.ts";

const mtu = z.int32().min(576).max(65_535).optional().meta({ description: "In bytes.", format: "int32" });
const linkName = z
  .string()
  .max(17)
  .regex(/^[\w:.-]+$/);

const addressing = {
  primary: flag("It gets the claim's address and the default route, or asks DHCP for them."),
  addresses: z
    .array(
      z
        .string()
        .max(49)
        .meta(rules(["isCIDR(self)", "must be an address with its prefix length, such as 10.0.0.5/24"])),
    )
    .max(8)
    .optional()
    .describe("Further static addresses, each with its prefix length."),
  dhcp: flag("It asks DHCP for an address."),
  mtu,
};

const bond = z.object({
  name: z
    .string()
    .max(8)
    .regex(/^bond\d+$/)
    .describe("Such as bond0."),
  mode: z
    .enum(["802.3ad", "active-backup", "balance-rr", "balance-xor", "balance-tlb", "balance-alb", "broadcast"])
    .describe("Linux's bonding mode. 802.3ad is LACP."),
  interfaces: z
    .array(linkName)
    .min(1)
    .max(16)
    .optional()
    .describe("Its members, by MAC or by name in the Server's inventory. Unset is every interface that had a link."),
  ...addressing,
});

const vlan = z.object({
  id: vlanId.describe("The tag. The interface is named after it, as in vlan100."),
  link: linkName
    .optional()
    .describe("The bond or interface under it. Unset is the boot interface, or that one's bond."),
  ...addressing,
});

const primaries = (list: string): string =>
  `(has(self.${list}) ? size(self.${list}.filter(each, has(each.primary) && each.primary)) : 0)`;

const guestNetwork = z
  .object({
    bonds: z
      .array(bond)
      .max(8)
      .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] })
      .optional()
      .describe("Interfaces that are joined into one."),
    vlans: z
      .array(vlan)
      .max(32)
      .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"] })
      .optional()
      .describe("Tagged networks."),
  })
  .meta({
    ...rules([`${primaries("bonds")} + ${primaries("vlans")} <= 1`, "only one bond or VLAN can be primary"]),
    ...sharedAs("GuestNetwork"),
  });

/** What a ServerClaim and a MetalMachine can both tell cloud-init and Ignition. */
export const guestSettings = {
  sshAuthorizedKeys: z
    .array(
      z
        .string()
        .max(8192)
        .meta(
          rules([
            "self.matches('^[ -~]*(ssh|ecdsa|sk)-[!-~]+ AAAA[ -~]+\\\\s*$')",
            "must be one public key, as on a line of authorized_keys, in ASCII",
          ]),
        ),
    )
    .max(32)
    .optional()
    .describe("Public keys for the system's default user, through cloud-init or Ignition."),
  network: guestNetwork.optional().describe("Bonds and VLANs, through cloud-init or Ignition."),
};

export const hostname = objectName
  .optional()
  .describe("The system's host name, through cloud-init or Ignition. Unset is the claim's name.");

export type GuestNetwork = z.infer<typeof guestNetwork>;
