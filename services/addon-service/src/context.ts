import {
  type Addon,
  type AddonCompliance,
  addonCompliances,
  addons,
  type ClusterAddon,
  clusterAddons,
} from "@ingot/api";
import type { Cache, Client } from "@ingot/kube";
import { PolicyEngine } from "@ingot/policy";
import type { Service } from "@ingot/service";
import { Directory } from "./clusters/directory.ts";
import { Selection } from "./clusters/selection.ts";
import type { Settings } from "./flags.ts";
import { type Meters, metersOf } from "./metrics.ts";
import { dependenciesOf, pairOf, saysReady } from "./placement/pair.ts";
import { Judge } from "./policy/judge.ts";
import { policyRefsOf } from "./policy/policies.ts";
import { sourceRefsOf } from "./render/inputs.ts";
import { Renderer } from "./render/renderer.ts";
import { sourceKey, Sources } from "./sources/sources.ts";

/** What the reconcilers share. */
export interface Context extends Pick<Service<Settings>, "flags" | "kube" | "log" | "recorder" | "controller"> {
  addons: Cache<Addon, "source" | "dependency">;
  compliances: Cache<AddonCompliance, "source">;
  placements: Cache<ClusterAddon, "addon" | "cluster" | "ready" | "unready" | "violated" | "record">;
  directory: Directory;
  /** The clusters of each Addon, by its key, and of each AddonCompliance. */
  selected: Record<"addons" | "compliances", Selection>;
  sources: Sources;
  renderer: Renderer;
  engine: PolicyEngine;
  judge: Judge;
  meters: Meters;
}

/** The value under which the "ready" index has those that are ready as of this generation of their Addon. */
export const readyAs = (addon: string, generation: number | undefined): string => `${addon} ${generation ?? 0}`;

function placementCache(kube: Client): Context["placements"] {
  return kube.cache(clusterAddons, {
    indexes: {
      addon: (each) => [pairOf(each).addon],
      cluster: (each) => [pairOf(each).cluster],
      ready: (each) => (saysReady(each) ? [readyAs(pairOf(each).addon, each.status?.addonGeneration)] : []),
      unready: (each) => (saysReady(each) ? [] : [pairOf(each).addon]),
      record: ({ status }) => [status?.recordUID ?? []].flat(),
      violated: ({ status }) => status?.violated ?? [],
    },
  });
}

export function createContext({ flags, kube, log, recorder, controller, metrics }: Service<Settings>): Context {
  const directory = new Directory(kube);
  const placements = placementCache(kube);
  const compliances = kube.cache(addonCompliances, {
    indexes: { source: (each) => policyRefsOf(each).map(sourceKey) },
  });
  const meters = metersOf(metrics, placements, compliances);
  const engine = new PolicyEngine({ timeoutMs: flags.policyTimeout });
  return {
    ...{ flags, kube, log, recorder, controller, directory, placements, compliances, meters, engine },
    addons: kube.cache(addons, {
      indexes: { source: (each) => sourceRefsOf(each).map(sourceKey), dependency: dependenciesOf },
    }),
    selected: { addons: new Selection(directory), compliances: new Selection(directory) },
    sources: new Sources(kube, flags.sourceControllerAddress),
    renderer: new Renderer(flags, meters),
    judge: new Judge(engine, meters),
  };
}
