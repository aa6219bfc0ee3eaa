import { isMapping } from "../mapping.ts";
import type { Manifest, Subject } from "../types.ts";

/** By the rule with which Kubernetes' own kinds are named. */
function usualPlural(singular: string): string {
  if (singular.endsWith("endpoints")) return singular;
  if (/(s|x|z|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

function definedBy({ kind, spec }: Manifest): { key: string; plural: string }[] {
  if (kind !== "CustomResourceDefinition" || !isMapping(spec) || !isMapping(spec.names)) return [];
  return [{ key: `${String(spec.group)}/${String(spec.names.kind)}`, plural: String(spec.names.plural) }];
}

/** Gives a function from an object to every plural that a path may know it by, the likeliest first. */
export function pluralFinder({ objects, plurals = {} }: Subject): (object: Manifest) => string[] {
  const defined = Map.groupBy(objects.flatMap(definedBy), ({ key }) => key);
  return ({ apiVersion, kind }) => {
    const key = `${apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")))}/${kind}`;
    const known = [plurals[key] ?? [], defined.get(key)?.map(({ plural }) => plural) ?? []].flat();
    // Sveltos only adds an s, so a policy that worked there may say "ingresss".
    return [...new Set([...known, usualPlural(kind.toLowerCase()), `${kind.toLowerCase()}s`])];
  };
}
