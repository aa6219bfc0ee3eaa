import { z } from "zod";
import { conditions, int32, objectName, rules, text, timestamp } from "./common.ts";
import { ipv4Address, macAddress } from "./network.ts";
import { cidrRules, rangeRule, subnetRules } from "./subnet-rules.ts";

const range = z
  .object({
    start: ipv4Address.describe("The first address."),
    end: ipv4Address.describe("The last address."),
  })
  .meta(rules(rangeRule));

const reservation = z.object({
  mac: macAddress.describe("The interface."),
  address: ipv4Address.describe("The address that it always gets."),
  hostname: objectName.optional().describe("The host name that it is told."),
});

const dhcp = z.object({
  pools: z.array(range).max(32).optional().describe("Addresses to lease. With none, only reservations are answered."),
  reservations: z.array(reservation).max(4096).optional().describe("Fixed addresses, by MAC."),
  leaseSeconds: z.int32().min(10).max(31_536_000).default(3600).meta({
    description: "How long a lease lasts.",
    format: "int32",
  }),
  graceSeconds: z.int32().min(60).max(31_536_000).optional().meta({
    description:
      "How long leases are renewed in full without the API server. Taking a silent one back takes this much longer. Unset is a day.",
    format: "int32",
  }),
});

export const subnetSpec = z
  .object({
    cidr: z
      .string()
      .max(18)
      .meta(rules(...cidrRules))
      .describe("The IPv4 network, such as 10.0.0.0/24."),
    router: ipv4Address.optional().describe("The default route."),
    dns: z.array(ipv4Address).max(8).optional().describe("Name servers."),
    ntp: z.array(ipv4Address).max(8).optional().describe("Time servers."),
    domain: objectName.optional().describe("The DNS domain."),
    mtu: z.int32().min(576).max(65_535).optional().meta({ description: "In bytes.", format: "int32" }),
    dhcp: dhcp.optional().describe("Makes boot-service this network's DHCP server. Unset leaves DHCP to the site."),
    staticPools: z.array(range).max(32).optional().describe("Addresses for the claims that name this Subnet."),
  })
  .meta(rules(...subnetRules));

/** What a claim was given. It is complete, so that the machine boots alike whatever becomes of the Subnet. */
export const claimedNetwork = z.object({
  subnet: z.string().describe("The Subnet that it came from."),
  address: z.string().describe("The address, with its prefix length."),
  router: text("The default route."),
  dns: z.array(z.string()).optional().describe("Name servers."),
  ntp: z.array(z.string()).optional().describe("Time servers."),
  mtu: int32("In bytes."),
});

export type ClaimedNetwork = z.infer<typeof claimedNetwork>;

export const subnetStatus = z.object({
  leased: int32("Addresses of the DHCP pools that are bound."),
  claimed: int32("Addresses of the static pools that claims hold."),
  free: int32("Addresses of all pools that are left."),
  conditions: conditions.describe("Ready is False while the Subnet is not in use, and says why."),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});

export const subnetAddressSpec = z.object({
  subnet: objectName.describe("The Subnet that it belongs to."),
  use: z.enum(["Lease", "Claim", "Declined"]).describe("What holds it. Declined: a client found it in use."),
  mac: macAddress.optional().describe("The interface that leases it."),
  owner: text("The kind/namespace/name of the claim that holds it."),
  allocation: text("The claim's use of a server, which the address lasts as long as."),
  server: text("The Server that has it, if known."),
  noticeSeconds: int32("The notice that this lease needs before it is taken back. Unset, it never is."),
  freeAfter: timestamp.optional().describe("When another machine may have the address, unless its own renews first."),
});

export const subnetAddressStatus = z.object({
  conditions: conditions.describe("Ready is False while a claim's address needs attention, and says why."),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});
