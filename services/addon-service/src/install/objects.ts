import type { Kind, KubeObject } from "@ingot/api";
import { type CustomResourceDefinition, digestOf, keyOf, splitApiVersion } from "@ingot/kube";
import type { Manifest } from "@ingot/policy";

/** All that it takes to find an object. */
export interface Named {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string | undefined };
}

export const groupKindOf = ({ apiVersion, kind }: Pick<Named, "apiVersion" | "kind">): string =>
  `${splitApiVersion(apiVersion).group}/${kind}`;

/** The same in every version of its kind. */
export const idOf = (object: Named): string => `${groupKindOf(object)} ${keyOf(object.metadata)}`;

export const describeObject = ({ kind, metadata }: Named): string => `${kind} ${keyOf(metadata)}`;

export const isNamespace = (object: Named): boolean => groupKindOf(object) === "/Namespace";
export const isCrd = (object: Named): boolean =>
  groupKindOf(object) === "apiextensions.k8s.io/CustomResourceDefinition";

/** Likely to have finalizers that only an operator in the same bundle takes off. */
export function isCustomResource({ apiVersion }: Named): boolean {
  const { group } = splitApiVersion(apiVersion);
  return group.includes(".") && !group.endsWith(".k8s.io");
}

/** The kinds that the CRDs among them will add. One that lacks a field adds none, and the API server says why. */
export function kindsDefinedIn(objects: readonly Manifest[]): Kind<KubeObject>[] {
  return objects.filter(isCrd).flatMap((crd) => {
    const { group, names, scope, versions } = (crd.spec ?? {}) as Partial<CustomResourceDefinition["spec"]>;
    if (!Array.isArray(versions)) return [];
    return (versions as ({ name?: string; served?: boolean } | null)[]).flatMap((each) => {
      const found = { group, version: each?.name, kind: names?.kind, plural: names?.plural };
      // They become part of a URL.
      const isWhole = Object.values(found).every(
        (text) => typeof text === "string" && /^[a-z0-9][-a-z0-9.]*$/i.test(text),
      );
      return isWhole && each?.served ? [{ ...found, namespaced: scope === "Namespaced" } as Kind<KubeObject>] : [];
    });
  });
}

/** Names an Addon on its clusters, as a label's value. A namespace has no dot, so no two Addons share one. */
export function markOf({ namespace = "", name }: { namespace?: string | undefined; name: string }): string {
  const whole = `${namespace}.${name}`;
  return whole.length <= 63 ? whole : `${whole.slice(0, 46).replace(/[.-]+$/, "")}-${digestOf(whole).slice(0, 16)}`;
}
