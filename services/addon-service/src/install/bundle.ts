import type { Kind, KubeObject } from "@ingot/api";
import { digestOf, sameJson } from "@ingot/kube";
import type { Manifest } from "@ingot/policy";
import { Obstacle } from "../obstacle.ts";
import type { Rendered } from "../render/renderer.ts";
import { type Catalog, isKindOf } from "./catalog.ts";
import { eventsOf, isEverApplied, isHook } from "./hook-rules.ts";
import { describeObject, groupKindOf, idOf, kindsDefinedIn } from "./objects.ts";

const mostObjects = 2000;

/** The objects just as they will be sent, but for the label that marks them. Policies are shown the same. */
export interface Contents {
  objects: Manifest[];
  plurals: Record<string, string>;
  /** What no status may repeat. */
  secrets: string[];
}

export interface Bundle extends Contents {
  digest: string;
}

export const bundleOf = (contents: Contents): Bundle => ({
  ...contents,
  digest: digestOf([contents.objects, contents.plurals]),
});

/** What `kubectl get -o yaml` adds, and an API server refuses or sets itself. */
const serversFields = ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"];

/** A Job that is collected as it ends would seem never to have run. */
const shortestJobLife = 300;

function placed(written: Manifest, kind: Kind<KubeObject> | undefined, namespace: string): Manifest {
  const { status: _, ...object } = written;
  const kept = Object.entries(written.metadata).filter(([key]) => key !== "namespace" && !serversFields.includes(key));
  const own = written.metadata.namespace;
  const home = kind?.namespaced === false ? {} : { namespace: own === undefined || own === "" ? namespace : own };
  const metadata = { ...Object.fromEntries(kept), ...home } as Manifest["metadata"];
  const spec = written.spec as { ttlSecondsAfterFinished?: number } | undefined;
  const isBrief =
    isHook(written) && written.kind === "Job" && (spec?.ttlSecondsAfterFinished ?? Infinity) < shortestJobLife;
  return { ...object, metadata, ...(isBrief && { spec: { ...spec, ttlSecondsAfterFinished: shortestJobLife } }) };
}

/** Of two that differ, one would pass policy for the sake of a rule that the other then undoes. */
function withoutRepeats(objects: Manifest[]): Manifest[] {
  const first = new Map<string, Manifest>();
  for (const object of objects) {
    const key = `${idOf(object)} ${eventsOf(object).join()}`;
    if (!sameJson(first.get(key) ?? object, object)) {
      throw new Obstacle(
        "SourceInvalid",
        `${describeObject(object)} is in the bundle twice, with differences. Keep one.`,
      );
    }
    first.set(key, object);
  }
  return [...first.values()];
}

/** Gives each object the namespace that it will have on this cluster. */
export async function locate({ objects, secrets }: Rendered, namespace: string, catalog: Catalog): Promise<Bundle> {
  if (objects.length > mostObjects) {
    throw new Obstacle(
      "BundleTooLarge",
      `It has ${objects.length} objects, and ${mostObjects} is the limit. Split the Addon.`,
    );
  }
  const defined = kindsDefinedIn(objects.filter((each) => !isHook(each)));
  const plurals: Record<string, string> = {};
  const located: Manifest[] = [];
  for (const object of objects) {
    // The cluster's word comes first, or a CRD that can never be made could hide an object from a policy's paths.
    const kind = (await catalog.find(object)) ?? defined.find((each) => isKindOf(object, each));
    if (!kind && isEverApplied(object)) {
      const why = `The cluster does not serve ${object.kind} in ${object.apiVersion}, which ${object.metadata.name} needs.`;
      throw new Obstacle(
        "KindNotServed",
        `${why} Add its CRD to the bundle, or name the Addon that has it in dependsOn.`,
        { retry: true },
      );
    }
    if (kind) plurals[groupKindOf(object)] = kind.plural;
    located.push(placed(object, kind, namespace));
  }
  return bundleOf({ objects: withoutRepeats(located), plurals, secrets });
}
