import type { Condition } from "@ingot/api";
import { timestamp } from "./kinds.ts";
import { truncate } from "./log.ts";

export type WantedCondition = Omit<Condition, "lastTransitionTime">;

const longestMessage = 1024;

export function condition(type: string, holds: boolean, reason: string, message: string): WantedCondition {
  return { type, status: holds ? "True" : "False", reason, message };
}

export function findCondition(conditions: readonly Condition[] | undefined, type: string): Condition | undefined {
  return conditions?.find((each) => each.type === type);
}

/**
 * Returns the list with each wanted condition set, and those of other types kept in place.
 * `lastTransitionTime` moves only when the status does.
 */
export function setConditions(
  conditions: readonly Condition[] | undefined,
  wanted: readonly WantedCondition[],
  now = new Date(),
): Condition[] {
  const byType = new Map(conditions?.map((each) => [each.type, each]));
  for (const each of wanted) {
    const before = findCondition(conditions, each.type);
    byType.set(each.type, {
      ...each,
      ...(each.message && { message: truncate(each.message, longestMessage) }),
      lastTransitionTime: before?.status === each.status ? before.lastTransitionTime : timestamp(now),
    });
  }
  return [...byType.values()];
}

export function removeConditions(conditions: readonly Condition[] | undefined, types: readonly string[]): Condition[] {
  return conditions?.filter((each) => !types.includes(each.type)) ?? [];
}
