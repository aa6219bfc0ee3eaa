import { clusterNameLabel, serverClaims, type KubeObject, type ServerBinding } from "@ingot/api";
import { withoutSecrets } from "../redact.ts";
import type { JsonObject } from "./json-stream.ts";

const secretField = /(?:token|password|passphrase|secret|private_?key|authorization)$/i;

/** The object as one line, with whose it is. A field of ours is never the machine's to set, even where we have no value. */
export function lineFor(object: JsonObject, binding: ServerBinding, metalMachine: KubeObject | undefined): string {
  const { kind, namespace, name } = binding.spec.metalMachineRef;
  const isClaim = kind === serverClaims.kind;
  const owner = isClaim ? undefined : metalMachine?.metadata;
  const ours = {
    service: "machine",
    server_uuid: binding.metadata.name,
    cluster: binding.metadata.labels?.[clusterNameLabel] ?? owner?.labels?.[clusterNameLabel],
    namespace,
    metal_machine: isClaim ? undefined : name,
    machine: owner?.ownerReferences?.find((reference) => reference.kind === "Machine")?.name,
    server_claim: isClaim ? name : undefined,
  };
  const cleaned = JSON.stringify(object, (field, value: unknown) => {
    if (secretField.test(field)) return "[redacted]";
    return typeof value === "string" ? withoutSecrets(value) : value;
  });
  // JSON leaves these raw, and terminals and log collectors act on them.
  return JSON.stringify({ ...(JSON.parse(cleaned) as JsonObject), ...ours }).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** What a timeline shows of it. Undefined if it has no message. */
export function stepFor(object: JsonObject): { detail: string; warning: boolean } | undefined {
  const { msg, "talos-level": level, "talos-service": service } = object;
  if (typeof msg !== "string" || !msg.trim()) return undefined;
  return {
    detail: withoutSecrets(typeof service === "string" ? `${service}: ${msg.trim()}` : msg.trim()),
    // Not "warn", at which Talos writes all its own lines to the kernel's log.
    warning: typeof level === "string" && ["error", "dpanic", "panic", "fatal"].includes(level),
  };
}
