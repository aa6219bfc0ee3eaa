import type { Manifest } from "@ingot/policy";
import { isCrd, isNamespace } from "./objects.ts";
import { inOrder } from "./order.ts";

export type HookEvent = `${"pre" | "post"}-${"install" | "upgrade" | "delete"}`;

function listIn({ metadata }: Manifest, annotation: string): string[] {
  const words = (metadata.annotations?.[annotation] ?? "").split(",");
  return words.map((word) => word.trim().toLowerCase()).filter(Boolean);
}

/** None for an ordinary object. A hook is deleted before each run, which must not befall a CRD or a Namespace. */
export function eventsOf(object: Manifest): string[] {
  const events = listIn(object, "helm.sh/hook");
  const isNeeded = (isCrd(object) || isNamespace(object)) && events.some((each) => /install|upgrade/.test(each));
  return isNeeded ? [] : events;
}

export const isHook = (object: Manifest): boolean => eventsOf(object).length > 0;

/** Tests and rollbacks are checked against policy, and never run. */
export const isEverApplied = (object: Manifest): boolean =>
  !isHook(object) || eventsOf(object).some((each) => /^(pre|post)-(install|upgrade|delete)$/.test(each));

export const goesAfterSuccess = (hook: Manifest): boolean =>
  listIn(hook, "helm.sh/hook-delete-policy").includes("hook-succeeded");

const weightOf = ({ metadata }: Manifest): number => Number(metadata.annotations?.["helm.sh/hook-weight"]) || 0;

export function hooksFor(objects: readonly Manifest[], event: HookEvent): Manifest[] {
  const hooks = objects.filter((each) => eventsOf(each).includes(event));
  const byName = hooks.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name, "en"));
  return inOrder(byName).toSorted((a, b) => weightOf(a) - weightOf(b));
}
