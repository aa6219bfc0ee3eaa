import { isDeepStrictEqual } from "node:util";
import { wipeMethods, type ReleasePolicy, type ServerClass, type WipePolicy } from "@ingot/api";
import { judge, selectorFault } from "./class-match.ts";
import { recordsOf, type RecordChange, type Terms } from "./records.ts";
import type { Machine } from "./situation.ts";

export const hasTerms = ({ spec }: ServerClass): boolean => (spec.wipePolicy ?? spec.releasePolicy) !== undefined;

/**
 * What each class says about wiping this machine: every class that it matches, and the one that it was drawn from.
 * A class that is deleted while the machine holds data still counts, since whatever pruned it may prune the claim next.
 */
export function termsOf({ server, binding }: Machine, classes: readonly ServerClass[] = []): Terms {
  const recorded = recordsOf(server).terms?.classes ?? {};
  const isOwn = (name: string): boolean =>
    binding ? binding.spec.serverClassRef?.name === name : Object.hasOwn(recorded, name);
  const deleted = Object.entries(recorded).filter(([name]) => !classes.some(({ metadata }) => metadata.name === name));
  const present = classes.filter(hasTerms).flatMap((each): [string, Terms[string]][] => {
    const verdict = isOwn(each.metadata.name) || (!selectorFault(each) && judge(server, each));
    if (verdict === false) return [];
    const { wipePolicy: given, releasePolicy } = each.spec;
    // An expression that fails must not cost a disk that was to be kept, nor reach a USB disk that it may not mean.
    const wipePolicy = verdict === true || !given ? given : joinWipePolicies([{ ...given, usb: false }]);
    return [[each.metadata.name, { ...(wipePolicy && { wipePolicy }), ...(releasePolicy && { releasePolicy }) }]];
  });
  return Object.fromEntries([...deleted, ...present]);
}

/** The change that brings the holder's record of its terms up to date, if that needs one. */
export function recordTerms(machine: Machine, classes: readonly ServerClass[] | undefined): RecordChange | undefined {
  const { holder, terms } = recordsOf(machine.server);
  if (!holder || !classes) return undefined;
  const wanted = termsOf(machine, classes);
  if (isDeepStrictEqual(wanted, terms?.classes ?? {})) return undefined;
  return { terms: Object.keys(wanted).length > 0 ? { allocation: holder.allocation, classes: wanted } : null };
}

/** The strongest method that any of them asks for, and every disk that any of them keeps. */
export function joinWipePolicies(given: readonly (WipePolicy | undefined)[]): WipePolicy | undefined {
  const policies = given.filter((each) => each !== undefined);
  if (policies.length === 0) return undefined;
  const method = wipeMethods.findLast((name) => policies.some((each) => each.method === name));
  const keep = policies
    .flatMap((each) => each.keep ?? [])
    .filter((selector, index, all) => all.findIndex((other) => isDeepStrictEqual(selector, other)) === index);
  const usb = policies.some((each) => each.usb);
  return { ...(method && { method }), ...(keep.length > 0 && { keep }), ...(usb && { usb }) };
}

export function wipePolicyIn(terms: Terms): WipePolicy | undefined {
  return joinWipePolicies(Object.values(terms).map(({ wipePolicy }) => wipePolicy));
}

/** The longest delay that any class asks for, and approval if any does. */
export function releasePolicyIn(terms: Terms = {}): Required<ReleasePolicy> {
  const policies = Object.values(terms).map(({ releasePolicy }) => releasePolicy);
  return {
    delayMinutes: Math.max(0, ...policies.map((each) => each?.delayMinutes ?? 0)),
    requireApproval: policies.some((each) => each?.requireApproval),
  };
}
