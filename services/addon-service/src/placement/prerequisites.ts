import type { Addon } from "@ingot/api";
import { keyOf } from "@ingot/kube";
import type { Facts } from "../clusters/facts.ts";
import type { Context } from "../context.ts";
import { attempt, firstOf, Obstacle } from "../obstacle.ts";
import { gatherInputs } from "../render/inputs.ts";
import type { Plan } from "../render/renderer.ts";
import { dependenciesOf, isReadyFor, type Pair, pairKey, pairOf, placeOfPair } from "./pair.ts";
import type { Pass } from "./pass.ts";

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

/** The bundle that an Addon's sources give now for the pass's cluster. */
export async function planOf({ context, pair }: Pass, addon: Addon, facts: Facts): Promise<Plan> {
  const owner = pairKey({ ...pair, addon: keyOf(addon) });
  return context.renderer.plan(owner, await gatherInputs(context.sources, addon, facts));
}

async function whyNotReady(pass: Pass, key: string, facts: Facts): Promise<string | undefined> {
  const { addons, selected, placements } = pass.context;
  const addon = addons.get(key);
  if (!addon) return "does not exist. Create it";
  if (!selected.addons.clustersOf(key).has(pass.pair.cluster)) return "does not select this cluster. Have it do so";
  const placement = placements.get(placeOfPair({ ...pass.pair, addon: key }));
  // One commit can change both, and the other's status would still speak of the bundle before.
  const plan = isReadyFor(placement, addon) ? await attempt(() => planOf(pass, addon, facts)) : undefined;
  const isCurrent = plan && !(plan instanceof Obstacle) && plan.revision === placement?.status?.revision;
  return isCurrent ? undefined : "is not Ready on this cluster yet";
}

/** Throws unless every Addon that a new bundle waits for is Ready. */
export async function requireDependencies(pass: Pass, facts: Facts): Promise<void> {
  const { context, addon, pair } = pass;
  const circular = dependenciesOf(addon).find((each) => each === pair.addon || dependsOn(context, each, pair.addon));
  if (circular)
    throw new Obstacle(
      "DependencyCycle",
      `It depends on Addon ${circular}, which depends on it. Break the circle in dependsOn.`,
    );
  const waits: string[] = [];
  for (const each of dependenciesOf(addon)) {
    const why = await whyNotReady(pass, each, facts);
    if (why) waits.push(`It waits for Addon ${each}, which ${why}.`);
  }
  if (waits.length > 0) throw new Obstacle("DependencyNotReady", firstOf(waits));
}

export function requireCompliances({ context, addon, pair }: Pass): void {
  const absent = addon.spec.complianceRefs?.find(
    ({ name }) => !context.selected.compliances.ownersOf(pair.cluster).has(name),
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
