import { z } from "zod";
import { flag, objectName, rules, text } from "../common.ts";
import { ipAddress } from "../network.ts";
import { additionalMetadata, port } from "./parts.ts";

const network = z
  .string()
  .max(49)
  .meta(rules(["isCIDR(self) && cidr(self) == cidr(self).masked()", "must be a network, such as 10.96.0.0/16"]));

const networks = z
  .array(network)
  .min(1)
  .max(2)
  .meta(
    rules([
      "size(self) < 2 || self[0].contains(':') != self[1].contains(':')",
      "give one IPv4 range, one IPv6 range, or one of each",
    ]),
  )
  .optional();

const hostPattern = String.raw`([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?[.])*[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?`;
const host = (prefix: string, example: string): z.ZodString =>
  z
    .string()
    .max(253)
    .meta(rules([`isIP(self) || self.matches('^${prefix}${hostPattern}$')`, `must be an address or ${example}`]));

/** In CEL: the first or the last range of a kind. The list beats the single field. */
function range(kind: "service" | "pod", which: "first" | "last", of = "self"): string {
  const list = `${of}.${kind}Cidrs`;
  return `(has(${list}) ? ${list}[${which === "first" ? 0 : `size(${list}) - 1`}] : ${of}.${kind}Cidr)`;
}
const bothEnds = ["first", "last"] as const;
const apart = (a: string, b: string): string => `!cidr(${a}).containsCIDR(${b}) && !cidr(${b}).containsCIDR(${a})`;

export const networkProfile = z
  .object({
    address: host("", "a host name").optional().describe("Where it is reached. Unset is the Service's own address."),
    advertiseAddress: ipAddress.optional().describe("Where its own nodes and pods reach it, if that differs."),
    port: port.default(6443).describe("The Service's port, and with NodePort its node port too."),
    allowAddressAsExternalIP: flag("Makes address one of the Service's externalIPs."),
    loadBalancerClass: text("As in a Service."),
    loadBalancerSourceRanges: z.array(network).max(16).optional().describe("As in a Service."),
    certSANs: z
      .array(host("([*][.])?", "a host name, such as api.example.com"))
      .max(64)
      .optional()
      .describe("More names for the API server's certificate."),
    clusterDomain: objectName.default("cluster.local").describe("The tenant's DNS domain."),
    serviceCidr: network.default("10.96.0.0/16").describe("The range of its Services."),
    serviceCidrs: networks.describe("In place of serviceCidr, for two address families."),
    podCidr: network.default("10.244.0.0/16").describe("The range from which its nodes get theirs."),
    podCidrs: networks.describe("In place of podCidr, for two address families."),
    dnsServiceIPs: z
      .array(ipAddress)
      .max(8)
      .optional()
      .describe("Its DNS Service. Unset is the address of the first Service range that ends in 10."),
  })
  .meta(
    rules(
      [
        bothEnds.flatMap((a) => bothEnds.map((b) => apart(range("service", a), range("pod", b)))).join(" && "),
        "the ranges of Services and of pods must not overlap",
      ],
      [
        `!has(self.dnsServiceIPs) || self.dnsServiceIPs.all(each, ${bothEnds.map((end) => `cidr(${range("service", end)}).containsIP(each)`).join(" || ")})`,
        "dnsServiceIPs must be inside the range of Services",
      ],
      [
        bothEnds
          .map((end) => range("service", end))
          .map((each) => `cidr(${each}).prefixLength() <= (cidr(${each}).ip().family() == 6 ? 120 : 28)`)
          .join(" && "),
        "the range of Services must be at least a /28, or for IPv6 a /120",
      ],
      [
        `${range("service", "first")} == ${range("service", "first", "oldSelf")} && ${range("pod", "first")} == ${range("pod", "first", "oldSelf")} && self.clusterDomain == oldSelf.clusterDomain`,
        "a cluster's first ranges and its clusterDomain cannot change. Make another TenantControlPlane",
      ],
      [
        "!has(self.allowAddressAsExternalIP) || !self.allowAddressAsExternalIP || (has(self.address) && isIP(self.address))",
        "allowAddressAsExternalIP needs an IP address in address",
      ],
    ),
  );

export const tenantService = z.object({
  serviceType: z.enum(["ClusterIP", "NodePort", "LoadBalancer"]).default("ClusterIP").describe("The Service's type."),
  allocateLoadBalancerNodePorts: flag("As in a Service."),
  additionalMetadata: additionalMetadata.describe("For the Service."),
  additionalPorts: z
    .array(
      z.object({
        name: z.string().describe("As in a Service."),
        port: port.describe("As in a Service."),
        targetPort: z.unknown().meta({ description: "As in a Service.", "x-kubernetes-int-or-string": true }),
        protocol: z.enum(["TCP", "UDP", "SCTP"]).default("TCP").describe("As in a Service."),
        appProtocol: text("As in a Service."),
      }),
    )
    .max(16)
    .optional()
    .describe("More ports, for additionalContainers."),
});

export const tenantIngress = z.object({
  hostname: z
    .string()
    .max(259)
    .meta(
      rules([
        `self.matches('^${hostPattern}(:[0-9]{1,5})?$')`,
        "must be a host name with an optional port, such as api.example.com:443",
      ]),
    )
    .describe("The tenant's endpoint. Without a port, that is 443."),
  ingressClassName: text("As in an Ingress."),
  additionalMetadata: additionalMetadata.describe("For the Ingress, such as what turns TLS passthrough on."),
});
