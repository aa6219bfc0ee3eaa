import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import type { Stack } from "@ingot/stack";

interface AuditEvent {
  verb: string;
  userAgent?: string;
  objectRef?: { resource: string; subresource?: string; name?: string };
  responseStatus?: { code: number };
}

export interface Write {
  writer: string;
  verb: string;
  resource?: string;
  subresource?: string;
  name?: string;
  code?: number;
}

function parse(line: string): AuditEvent | undefined {
  try {
    return JSON.parse(line) as AuditEvent;
  } catch {
    // The API server is in the middle of this line.
    return undefined;
  }
}

/** Every write that reached the API server from outside, refused ones included, except Leases. */
export async function auditedWrites({ kubernetes }: Pick<Stack, "kubernetes">): Promise<Write[]> {
  if (!kubernetes.auditLog) throw new Error("Start the stack with audit: true.");
  const writes: Write[] = [];
  for await (const line of createInterface(createReadStream(kubernetes.auditLog))) {
    const event = parse(line);
    if (!event) break;
    const { userAgent = "", verb, objectRef: { resource, subresource, name } = {}, responseStatus } = event;
    if (userAgent.startsWith("kube-apiserver") || resource === "leases") continue;
    writes.push({
      writer: userAgent.replace(/\/.*/, ""),
      verb,
      resource,
      subresource,
      name,
      code: responseStatus?.code,
    });
  }
  return writes;
}

/** The same, each as a line. */
export async function writesOf(stack: Pick<Stack, "kubernetes">): Promise<string[]> {
  return (await auditedWrites(stack)).map((write) => Object.values(write).filter(Boolean).join(" "));
}
