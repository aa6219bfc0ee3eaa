import type { Config } from "./documents.ts";
import { fromJson, isNull, stringScalar } from "./json-values.ts";
import { applyMerge, mergePatchOf } from "./strategic.ts";
import type { BootInterface } from "./talos-network.ts";
import { type Budget, type Mapping, Problem, textAt } from "./tree.ts";

/** What Ingot adds to a Talos config, after every patch. */
export interface Additions {
  /** key=value. By it the controller finds the machine's Node. */
  nodeLabel: string;
  /** `events` and `logs` are host:port. */
  link?: { apiUrl: string; events: string; logs: string } | undefined;
  network?: BootInterface | undefined;
}

/** Talos knows its machine config by this. */
export const isTalos = (root: Mapping): boolean => textAt(root, "version") === "v1alpha1" && !root.entries.has("kind");

/** For bytes that do not parse. A script or a cloud-config may quote a Talos config without being one. */
export function looksLikeTalos(bytes: Uint8Array): boolean {
  const text = Buffer.from(bytes).toString("utf8");
  return !/^\ufeff?#(?:!|cloud-config)/.test(text) && /^\ufeff?version:\s*["']?v1alpha1\b/m.test(text);
}

export function addNodeLabel(root: Mapping, label: string): void {
  let args = root;
  for (const name of ["machine", "kubelet", "extraArgs"]) {
    const present = args.entries.get(name)?.value;
    const child = present && !isNull(present) ? present : { kind: "mapping" as const, entries: new Map() };
    if (child.kind !== "mapping")
      throw new Problem(`"${name}" is not a mapping, so the node label has no place. Correct it`);
    args.entries.set(name, { key: stringScalar(name), value: child });
    args = child;
  }

  const name = "node-labels";
  const labels = args.entries.get(name)?.value;
  if (labels?.kind === "mapping") throw new Problem(`the kubelet's "${name}" is a mapping. Write it as a=b,c=d`);
  if (labels?.kind === "list") labels.items.push(stringScalar(label));
  else {
    const before = labels && !isNull(labels) ? labels.text : "";
    args.entries.set(name, { key: stringScalar(name), value: stringScalar(before ? `${before},${label}` : label) });
  }
}

export function addLink(config: Config, link: NonNullable<Additions["link"]>, budget: Budget): void {
  const documents = [
    { kind: "SideroLinkConfig", apiUrl: link.apiUrl },
    { kind: "EventSinkConfig", endpoint: link.events },
    { kind: "KmsgLogConfig", name: "remote-log", url: `tcp://${link.logs}` },
  ].map((document) => fromJson({ apiVersion: "v1alpha1", ...document }, 0, budget));
  applyMerge(config, mergePatchOf(documents).changes, budget);
}
