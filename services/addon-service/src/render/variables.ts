import type { Facts } from "../clusters/facts.ts";
import { Obstacle } from "../obstacle.ts";

export type Values = Record<string, unknown>;

export interface Variables {
  cluster: Facts;
  /** Absent while the values themselves are filled in. */
  values?: Values;
}

/** Any other ${...} is left alone, since manifests are full of shell scripts. */
const placeholder = /(\$?)\$\{(cluster|values)\.([\w./-]+)\}/g;
const wholePlaceholder = /^\$\{(cluster|values)\.([\w./-]+)\}$/;

/** A value can be used any number of times. */
const mostAddedCharacters = 16 * 1024 * 1024;

export const isMap = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const member = (parent: unknown, key: string): unknown =>
  isMap(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;

function remedyFor(scope: string, key: string, { cluster, values }: Variables): string {
  if (scope === "values") return values ? "Give it in the Addon's values" : "Values cannot use other values";
  if (key.startsWith("labels.")) return "Give the cluster that label";
  if (Object.hasOwn(cluster, key))
    return "Give it in a ManagedCluster's spec.network, or a Cluster's spec.clusterNetwork";
  const known = Object.keys(cluster).filter((each) => !each.startsWith("labels."));
  return `Use ${known.join(", ")} or labels.KEY, or write $\${ to keep the text`;
}

/**
 * Fills in the placeholders of every text in parsed YAML, so that no value can add a field or an object. A text that
 * is just one placeholder becomes the value itself, of whatever type.
 */
export function substitute<T>(root: T, variables: Variables, where: string): T {
  let room = mostAddedCharacters;

  function lookUp(scope: string, key: string): unknown {
    const value =
      scope === "cluster" ? member(variables.cluster, key) : key.split(".").reduce(member, variables.values);
    if (value === undefined || value === null) {
      throw new Obstacle(
        "VariableMissing",
        `${where} uses \${${scope}.${key}}, which has no value. ${remedyFor(scope, key, variables)}.`,
      );
    }
    if ((room -= JSON.stringify(value).length) < 0) {
      throw new Obstacle(
        "BundleTooLarge",
        `${where} grows by more than 16 MiB as its values are filled in. Use smaller ones.`,
      );
    }
    return value;
  }

  function asText(value: unknown): string {
    if (typeof value === "string") return value;
    return Array.isArray(value) && !value.some((each) => typeof each === "object")
      ? value.join()
      : JSON.stringify(value);
  }

  function fill(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(fill);
    if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, fill(each)]));
    if (typeof value !== "string") return value;
    const [, scope, key] = wholePlaceholder.exec(value) ?? [];
    if (scope && key) return lookUp(scope, key);
    return value.replace(placeholder, (text, escape: string, inScope: string, name: string) =>
      escape ? text.slice(1) : asText(lookUp(inScope, name)),
    );
  }

  return fill(root) as T;
}

/** Maps are merged key by key, as Helm does with several files. Anything else is replaced. */
export function mergeValues(base: Values, over: Values): Values {
  const merged = Object.entries(over).map(([key, value]): [string, unknown] => {
    const under = member(base, key);
    return [key, isMap(under) && isMap(value) ? mergeValues(under, value) : value];
  });
  return Object.fromEntries([...Object.entries(base), ...merged]);
}
