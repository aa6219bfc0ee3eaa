import { type MergePatch, type Node, sameJson } from "@ingot/kube";
import { type NodeRecord, taintKey, type WantedNode } from "@ingot/lifecycle";

export const isNodeReady = ({ status }: Node): boolean =>
  status?.conditions?.some(({ type, status: holds }) => type === "Ready" && holds === "True") ?? false;

/** The patch that gives a Node what is wanted, and takes away what was given before. All else stays. Undefined if none. */
export function nodeChanges(node: Node, wanted: WantedNode, given: NodeRecord): MergePatch<Node> | undefined {
  const present = node.metadata.labels ?? {};
  const labels = [
    ...given.labels
      .filter((key) => Object.hasOwn(present, key) && !Object.hasOwn(wanted.labels, key))
      .map((key) => [key, null] as const),
    ...Object.entries(wanted.labels).filter(([key, value]) => present[key] !== value),
  ];

  const before = node.spec?.taints ?? [];
  const missing = new Map(wanted.taints.map((taint) => [taintKey(taint), taint]));
  const kept = before.flatMap((taint) => {
    const own = missing.get(taintKey(taint));
    missing.delete(taintKey(taint));
    if (own) return (own.value ?? "") === (taint.value ?? "") ? taint : own;
    return given.taints.includes(taintKey(taint)) ? [] : taint;
  });
  const taints = [...kept, ...missing.values()];

  const patch = {
    ...(labels.length > 0 && { metadata: { labels: Object.fromEntries<string | null>(labels) } }),
    ...(!sameJson(taints, before) && { spec: { taints } }),
  };
  return Object.keys(patch).length > 0 ? patch : undefined;
}
