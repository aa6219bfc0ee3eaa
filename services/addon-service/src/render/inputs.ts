import { type Addon, annotations } from "@ingot/api";
import { readYaml } from "@ingot/policy";
import type { Facts } from "../clusters/facts.ts";
import { Obstacle } from "../obstacle.ts";
import { masked, secretsIn } from "../secrecy.ts";
import { cleanPath, type Source } from "../sources/files.ts";
import type { SourceRef, Sources } from "../sources/sources.ts";
import { parsing } from "./manifests.ts";
import { isMap, mergeValues, substitute, type Values } from "./variables.ts";

export interface Part extends Source {
  path: string;
}

/** All that an Addon's bundle for one cluster is made from. */
export interface Inputs {
  manifests: Part[];
  kustomize: Part | undefined;
  helm: (Part & { releaseName: string }) | undefined;
  namespace: string;
  createNamespace: boolean;
  /** Any change to it makes a new revision. */
  reapply: string | undefined;
  facts: Facts;
  values: Values;
  /** The same, with stand-ins for those that came from Secrets. Undefined if none did. */
  maskedValues: Values | undefined;
  /** Those of the values that came from Secrets. */
  secrets: string[];
}

export function sourceRefsOf({ metadata: { namespace }, spec }: Addon): SourceRef[] {
  const refs = [spec.manifests, spec.kustomize, spec.helm, spec.valuesFrom].flatMap((each) => each ?? []);
  return refs.map(({ kind, name }) => ({ kind, namespace, name }));
}

function valuesIn({ label, files }: Source, key: string): Values {
  const content = files.get(key);
  if (!content)
    throw new Obstacle("SourceMissing", `${label} has no key ${key}. Add it, or name another in valuesFrom.`);
  const values = parsing(`${key} in ${label}`, () => readYaml(content)) ?? {};
  if (isMap(values)) return values;
  throw new Obstacle("SourceInvalid", `${key} in ${label} is not a map. Write it as KEY: VALUE.`);
}

export async function gatherInputs(sources: Sources, { metadata, spec }: Addon, facts: Facts): Promise<Inputs> {
  const load = async ({ kind, name, path = "" }: SourceRef & { path?: string | undefined }): Promise<Part> => ({
    ...(await sources.load({ kind, name, namespace: metadata.namespace })),
    path: cleanPath(path),
  });

  // One after another, so that of several faults the same one is always told.
  const manifests: Part[] = [];
  for (const ref of spec.manifests ?? []) manifests.push(await load(ref));
  const kustomize = spec.kustomize && (await load(spec.kustomize));
  const helm = spec.helm && { ...(await load(spec.helm)), releaseName: spec.helm.releaseName ?? metadata.name };

  const layers: { values: Values; confidential: boolean }[] = [];
  for (const ref of spec.valuesFrom ?? []) {
    const source = await load(ref);
    const values = substitute(valuesIn(source, ref.key), { cluster: facts }, `${ref.key} in ${source.label}`);
    layers.push({ values, confidential: source.confidential });
  }
  layers.push({ values: substitute(spec.values ?? {}, { cluster: facts }, "spec.values"), confidential: false });
  const hidden = layers.filter((each) => each.confidential).map((each) => each.values);
  const values = layers.map((each) => each.values).reduce(mergeValues);
  const masks = layers.map((each) => (each.confidential ? masked(each.values) : each.values));
  const maskedValues = hidden.length > 0 ? masks.reduce(mergeValues) : undefined;
  const { targetNamespace: namespace, createNamespace } = spec;
  const reapply = metadata.annotations?.[annotations.reapply];
  return {
    manifests,
    kustomize,
    helm,
    namespace,
    createNamespace,
    reapply,
    facts,
    values,
    maskedValues,
    secrets: secretsIn(hidden),
  };
}
