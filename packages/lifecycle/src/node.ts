// What the Node of a claim is to be like.
import { nodePoolLabel, nodeServerLabel, type Server, type ServerClaim, type Taint } from "@ingot/api";
import { z } from "zod";
import { providerIdOf } from "./allocation.ts";
import { withoutPrefix } from "./cidr.ts";
import { hardwareLabelPrefix } from "./hardware-labels.ts";
import { recordsOf } from "./records.ts";
import { addressesOf } from "./status.ts";

export interface WantedNode {
  name: string;
  providerId: string;
  labels: Record<string, string>;
  taints: Taint[];
  /** All that its serving certificate may name, besides the Node. */
  addresses: string[];
  /** Set if the system was told which address to take. */
  staticAddress: string | undefined;
}

const copiedPrefixes = [hardwareLabelPrefix, "topology.kubernetes.io/", "topology.ingot.dev/"];

export const nodeNameOf = ({ metadata, spec }: ServerClaim): string => spec.hostname ?? metadata.name;

export const taintKey = ({ key, effect }: Pick<Taint, "key" | "effect">): string => `${key}:${effect}`;

/** The address that the holder's system was told to take. Whatever the agent had from DHCP is then out of date. */
export function staticAddressOf(server: Server): string | undefined {
  const address = recordsOf(server).holder?.network?.address ?? server.spec.boot?.address;
  return address && withoutPrefix(address);
}

export function wantedNode(claim: ServerClaim, server: Server): WantedNode {
  const { labels, serverLabels = [], taints = [] } = claim.spec.node ?? {};
  const copied = Object.entries(server.metadata.labels ?? {}).filter(
    ([key]) => serverLabels.includes(key) || copiedPrefixes.some((prefix) => key.startsWith(prefix)),
  );
  const pool = claim.metadata.labels?.[nodePoolLabel];
  const firstName = recordsOf(server).holder?.replaces ?? server.metadata.name;
  const staticAddress = staticAddressOf(server);
  return {
    name: nodeNameOf(claim),
    providerId: providerIdOf(firstName),
    labels: {
      ...Object.fromEntries(copied),
      ...labels,
      ...(pool && { [nodePoolLabel]: pool }),
      [nodeServerLabel]: firstName,
    },
    taints: [...new Map([...(server.spec.nodeTaints ?? []), ...taints].map((each) => [taintKey(each), each])).values()],
    addresses: staticAddress ? [staticAddress] : (addressesOf(server) ?? []).map(({ address }) => address),
    staticAddress,
  };
}

const nodeRecord = z.looseObject({
  /** The labels and taints that Ingot may have put on the Node, and so is to remove when they are no longer wanted. */
  labels: z.array(z.string()),
  taints: z.array(z.string()),
  /** The UID of the deleted claim, once nothing in its cluster need hold up the release. */
  left: z.string().optional(),
});

/** It is kept on the claim, because a kubelet can edit its Node's annotations. */
export type NodeRecord = z.infer<typeof nodeRecord>;

export const nodeAnnotation = "records.ingot.dev/node";

export function nodeRecordOf({ metadata }: ServerClaim): NodeRecord {
  try {
    return nodeRecord.parse(JSON.parse(metadata.annotations?.[nodeAnnotation] ?? ""));
  } catch {
    return { labels: [], taints: [] };
  }
}

/** Whether a deleted claim has yet to leave its cluster. */
export function awaitsDrain(claim: ServerClaim): boolean {
  return claim.spec.node !== undefined && nodeRecordOf(claim).left !== claim.metadata.uid;
}
