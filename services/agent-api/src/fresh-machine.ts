import { readMachine } from "@ingot/fleet";
import { retryingConflicts } from "@ingot/kube";
import type { Machine } from "@ingot/lifecycle";
import type { Context } from "./context.ts";

/** Acts on an uncached read in the Server's turn, and again if the write lost a race. Undefined means no such Server. */
export function withFreshMachine<T>(
  { kube, turns }: Context,
  name: string,
  act: (machine: Machine | undefined) => Promise<T>,
): Promise<T> {
  return turns.forServer(name, () => retryingConflicts(async () => act(await readMachine(kube, name))));
}
