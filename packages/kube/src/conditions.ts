import type { Condition } from "@ingot/api";
import { timestamp } from "./kinds.ts";
import { truncate } from "./log.ts";

export type WantedCondition = Omit<Condition, "lastTransitionTime">;

const longestMessage = 1024;

export function findCondition(conditions: readonly Condition[] | undefined, type: string): Condition | undefined {
  return conditions?.find((condition) => condition.type === type);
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
  const byType = new Map(conditions?.map((condition) => [condition.type, condition]));
  for (const condition of wanted) {
    const before = findCondition(conditions, condition.type);
    byType.set(condition.type, {
      ...condition,
      ...(condition.message && { message: truncate(condition.message, longestMessage) }),
      lastTransitionTime: before?.status === condition.status ? before.lastTransitionTime : timestamp(now),
    });
  }
  return [...byType.values()];
}

export function removeConditions(conditions: readonly Condition[] | undefined, types: readonly string[]): Condition[] {
  return conditions?.filter((condition) => !types.includes(condition.type)) ?? [];
}
