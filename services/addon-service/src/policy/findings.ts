import type { PolicyViolation } from "@ingot/api";
import { describeObject } from "../install/objects.ts";
import type { Bundle } from "../install/bundle.ts";
import { firstOf, Obstacle } from "../obstacle.ts";
import type { Judge } from "./judge.ts";
import { describeFault, type PolicySet } from "./policies.ts";

export interface Finding extends PolicyViolation {
  /** It may pass with no change that a watch would report. */
  transient?: boolean;
}

/** Every violation of every policy, and every policy that gives no answer. */
export async function findingsOf(
  judge: Judge,
  sets: readonly PolicySet[],
  bundle: Bundle,
  addon: string,
): Promise<Finding[]> {
  const checks = sets.flatMap(({ compliance, audit, entries }) =>
    entries.map(async (entry): Promise<Finding[]> => {
      const about = { compliance, policy: entry.name, ...(audit && { audit }) };
      if ("obstacle" in entry) {
        return [{ ...about, message: entry.obstacle.message, broken: true, transient: entry.obstacle.retry }];
      }
      const { violations, fault } = await judge.check(entry, bundle, bundle.digest, addon);
      return [
        ...(fault ? [{ ...about, message: describeFault(fault), broken: true, transient: fault.transient }] : []),
        ...violations.map(({ object: at, message }) => {
          const object = at === undefined ? undefined : bundle.objects[at];
          return { ...about, ...(object && { object: describeObject(object) }), message };
        }),
      ];
    }),
  );
  return (await Promise.all(checks)).flat();
}

export const describeFinding = ({ policy, object, message }: PolicyViolation): string =>
  `${[policy, object].filter(Boolean).join(": ")}: ${message}`;

/** Undefined if nothing in them blocks. `consequence` says what is not done. */
export function blockOf(findings: readonly Finding[], consequence: string): Obstacle | undefined {
  const enforced = findings.filter(({ audit }) => !audit);
  const broken = enforced.filter((each) => each.broken);
  const told = broken.length > 0 ? broken : enforced;
  if (told.length === 0) return undefined;
  const cause = broken.length > 0 ? "a policy cannot be used" : "it violates policy";
  const first = firstOf(told.map((each) => `AddonCompliance ${each.compliance}, ${describeFinding(each)}`));
  return new Obstacle(
    broken.length > 0 ? "PolicyBroken" : "PolicyViolated",
    `${consequence}, since ${cause}. ${first}`,
    {
      retry: enforced.some(({ transient }) => transient),
    },
  );
}
