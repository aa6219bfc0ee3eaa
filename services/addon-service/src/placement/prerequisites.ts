import type { Addon } from "@ingot/api";
import { keyOf } from "@ingot/kube";
import type { Context } from "../context.ts";
import { firstOf, Obstacle } from "../obstacle.ts";
import { dependenciesOf, isReadyFor, type Pair, pairOf, placeOfPair } from "./pair.ts";

/** Whether one Addon depends on another, however indirectly. */
function dependsOn({ addons }: Context, from: string, to: string): boolean {
  const reached = new Set([from]);
  for (const key of reached) {
    const addon = addons.get(key);
    for (const next of addon ? dependenciesOf(addon) : []) {
      if (next === to) return true;
      reached.add(next);
    }
  }
  return false;
}

function whyNotReady({ addons, selected, placements }: Context, pair: Pair): string | undefined {
  const addon = addons.get(pair.addon);
  if (!addon) return "does not exist. Create it";
  if (!selected.addons.clustersOf(pair.addon).has(pair.cluster)) return "does not select this cluster. Have it do so";
  return isReadyFor(placements.get(placeOfPair(pair)), addon) ? undefined : "is not Ready on this cluster yet";
}

/** Throws unless all that a new bundle waits for is there. */
export function requirePrerequisites(context: Context, addon: Addon, cluster: string): void {
  const key = keyOf(addon);
  const circular = dependenciesOf(addon).find((each) => each === key || dependsOn(context, each, key));
  if (circular)
    throw new Obstacle(
      "DependencyCycle",
      `It depends on Addon ${circular}, which depends on it. Break the circle in dependsOn.`,
    );

  const waits = dependenciesOf(addon).flatMap((each) => {
    const why = whyNotReady(context, { addon: each, cluster });
    return why ? [`It waits for Addon ${each}, which ${why}.`] : [];
  });
  if (waits.length > 0) throw new Obstacle("DependencyNotReady", firstOf(waits));

  const absent = addon.spec.complianceRefs?.find(
    ({ name }) => !context.selected.compliances.ownersOf(cluster).has(name),
  );
  if (absent)
    throw new Obstacle(
      "PolicyMissing",
      `It waits for AddonCompliance ${absent.name} to exist and to select this cluster.`,
    );
}

/** Throws while something that is installed on the cluster still needs the Addon. */
export function requireNoDependents(context: Context, { addon, cluster }: Pair): void {
  const dependents = context.addons.byIndex("dependency", addon).flatMap((each) => {
    const placement = context.placements.get(placeOfPair({ addon: keyOf(each), cluster }));
    // Those in a circle would wait for each other.
    return placement?.status?.revision && !dependsOn(context, addon, keyOf(each)) ? [pairOf(placement).addon] : [];
  });
  if (dependents.length === 0) return;
  throw new Obstacle(
    "DependentsRemain",
    `Addon ${firstOf(dependents)} needs it on this cluster. Remove that first, or edit its dependsOn.`,
  );
}
