import { readFile } from "node:fs/promises";
import type { Stack } from "@ingot/stack";

interface AuditEvent {
  verb: string;
  userAgent?: string;
  objectRef?: { resource: string; subresource?: string; name?: string };
  responseStatus?: { code: number };
}

/** Every write that reached the API server from outside, refused ones included, except Leases. */
export async function writesOf({ kubernetes }: Pick<Stack, "kubernetes">): Promise<string[]> {
  if (!kubernetes.auditLog) throw new Error("Start the stack with audit: true.");
  const lines = (await readFile(kubernetes.auditLog, "utf8")).split("\n").slice(0, -1);
  return lines
    .map((line) => JSON.parse(line) as AuditEvent)
    .filter(
      ({ userAgent = "", objectRef }) => !userAgent.startsWith("kube-apiserver") && objectRef?.resource !== "leases",
    )
    .map(({ userAgent = "", verb, objectRef, responseStatus }) =>
      [
        userAgent.split("/")[0],
        verb,
        objectRef?.resource,
        objectRef?.subresource,
        objectRef?.name,
        responseStatus?.code,
      ]
        .filter(Boolean)
        .join(" "),
    );
}
