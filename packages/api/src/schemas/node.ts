import { z } from "zod";
import { flag, objectName, rules, sharedAs, text } from "./common.ts";

const word = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
const keyPattern = `^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?${word}$`;
const labelKey = z.string().max(317).regex(new RegExp(keyPattern));
const labelValue = z
  .string()
  .max(63)
  .regex(new RegExp(`^(${word})?$`));

const taint = z
  .object({
    key: labelKey.describe("The taint's key."),
    value: labelValue.optional().describe("Its value."),
    effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]).describe("What it does to other pods."),
  })
  .meta(sharedAs("Taint"));

export const taints = z
  .array(taint)
  .max(32)
  .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["key", "effect"] })
  .optional();

const podRange = z
  .object({
    cidr: z.string().max(49).describe("The range to cut from, such as 10.244.0.0/16."),
    prefixLength: z.int32().min(1).max(126).meta({ description: "Of each node's part, such as 24.", format: "int32" }),
  })
  .meta(
    rules(
      [
        "isCIDR(self.cidr) && cidr(self.cidr) == cidr(self.cidr).masked()",
        "cidr must be a network, such as 10.244.0.0/16 or fd00:10::/48",
      ],
      [
        "!isCIDR(self.cidr) || (self.prefixLength >= cidr(self.cidr).prefixLength() && (self.cidr.contains(':') || self.prefixLength <= 30))",
        "prefixLength must be at least that of cidr, and at most 30 for IPv4",
      ],
    ),
  );

export const clusterKinds = ["ManagedCluster", "Cluster", "TenantControlPlane"] as const;

/** What a NodePool and a ServerClaim both say of a Node. */
export const nodeSettings = {
  clusterRef: z
    .object({
      kind: z.enum(clusterKinds).default("ManagedCluster").describe("Cluster is Cluster API's."),
      name: objectName.describe("Its name, in the same namespace."),
    })
    .meta(rules(["self == oldSelf", "clusterRef cannot change. Make another object for the other cluster"]))
    .describe("The cluster to join."),
  labels: z
    .record(z.string(), labelValue)
    .meta({
      maxProperties: 64,
      ...rules([`self.all(key, key.matches('${keyPattern}'))`, "each key must be a label's, such as example.com/role"]),
    })
    .optional()
    .describe("Labels of the Node. They beat the Server's."),
  serverLabels: z
    .array(labelKey)
    .max(64)
    .optional()
    .describe("Labels to copy from the Server, besides those of its hardware and topology."),
  taints: taints.describe("Taints of the Node."),
  podRanges: z
    .array(podRange)
    .max(2)
    .meta(
      rules([
        "size(self) < 2 || self[0].cidr.contains(':') != self[1].cidr.contains(':')",
        "give one IPv4 range, one IPv6 range, or one of each",
      ]),
    )
    .optional()
    .describe("A Node that has no podCIDRs gets a part of each. Unset leaves that to the cluster."),
  kubelet: z.object({}).optional().meta({
    description: "Fields of a KubeletConfiguration, for nodes that join from now on.",
    "x-kubernetes-preserve-unknown-fields": true,
  }),
};

export const nodeStatus = z.object({
  name: text("The Node's name."),
  ready: flag(
    "Whether the Node is Ready, and has its labels, taints and ranges. Unset while its cluster cannot be seen.",
  ),
  reason: text("A stable word for programs."),
  message: text("What it is waiting for, and the remedy."),
  podRanges: z.array(z.string()).optional().describe("Its podCIDRs."),
});

export type Taint = z.infer<typeof taint>;
export type PodRange = z.infer<typeof podRange>;
export type ClusterKind = (typeof clusterKinds)[number];
