import { servers, type Server, type ServerStatus } from "@ingot/api";
import { sameJson, type Client, type Operation } from "@ingot/kube";

type Control = NonNullable<ServerStatus["powerControl"]>;

/** What is left out stays as it is. What is undefined is removed. */
export type Change = Pick<ServerStatus, "power" | "outOfBand"> & Control;

const fields = ["power", "powerControl", "outOfBand"] as const;

// To the API server, a test against null passes when the member is absent.
const test = (path: string, value: unknown): Operation => ({ op: "test", path, value: value ?? null });

function differences({ status }: Server, change: Change): { path: string; value: unknown }[] {
  const before = { power: status?.power, outOfBand: status?.outOfBand, ...status?.powerControl };
  const { power, outOfBand, ...control } = { ...before, ...change };
  const wanted = { power, outOfBand, powerControl: sameJson(control, {}) ? undefined : control };
  return fields
    .filter((field) => !sameJson(status?.[field], wanted[field]))
    .map((field) => ({ path: `/status/${field}`, value: wanted[field] }));
}

export const changesStatus = (seen: Server, change: Change): boolean => differences(seen, change).length > 0;

/**
 * Writes the differences in one request, or nothing if there are none. It is a conflict if `powerControl` is no
 * longer as seen, so no two replicas claim one cycle, and a late write cannot take a number back.
 */
export async function writeStatus(kube: Client, seen: Server, change: Change): Promise<Server> {
  const { status } = seen;
  const changed = differences(seen, change);
  if (changed.length === 0) return seen;

  const operations = [test("/metadata/uid", seen.metadata.uid)];
  if (!status) operations.push(test("/status", null), { op: "add", path: "/status", value: {} });
  operations.push(test("/status/powerControl", status?.powerControl));
  if (change.claimed !== undefined) operations.push(test("/status/powerRequest", status?.powerRequest));
  for (const { path, value } of changed) {
    operations.push(value === undefined ? { op: "remove", path } : { op: "add", path, value });
  }
  return kube.jsonPatch(servers, seen, operations, { subresource: "status" });
}
