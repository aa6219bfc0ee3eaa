import { hash } from "node:crypto";
import { basename } from "node:path/posix";
import type { AddonCompliance } from "@ingot/api";
import type { Fault, Language, Policy } from "@ingot/policy";
import { attempt, Obstacle } from "../obstacle.ts";
import { placeOf } from "../render/manifests.ts";
import { filesAt, type Source } from "../sources/files.ts";
import { sourceKey, type SourceRef, type Sources } from "../sources/sources.ts";

export interface LoadedPolicy {
  /** Its source and file. */
  name: string;
  policy: Policy;
  digest: string;
}

interface Unloaded {
  name: string;
  obstacle: Obstacle;
}

export interface PolicySet {
  compliance: string;
  audit: boolean;
  entries: (LoadedPolicy | Unloaded)[];
}

type PolicyRef = SourceRef & { path?: string | undefined; language: Language };

export function policyRefsOf({ spec }: AddonCompliance): PolicyRef[] {
  const lists = { openapi: spec.openAPIValidationRefs, lua: spec.luaValidationRefs, cel: spec.celValidationRefs };
  return Object.entries(lists).flatMap(([language, refs = []]) =>
    refs.map((ref) => ({ ...ref, language: language as Language })),
  );
}

export const describeFault = ({ line, message }: Fault): string => (line ? `Line ${line}: ${message}` : message);

/** A source keeps its identity for as long as its files are the same. */
const known = new WeakMap<Source, Map<string, LoadedPolicy[]>>();

function policiesIn(source: Source, { language, path = "" }: PolicyRef): LoadedPolicy[] {
  const { confidential, files, keys } = source;
  // As in Sveltos, the path means nothing for the values of a ConfigMap or Secret.
  const atPath = new Set(filesAt(files, path).map(([name]) => name));
  const found = filesAt(files)
    .filter(([name]) => atPath.has(name) || keys.includes(name))
    .filter(([name, content]) => content.length > 0 || !basename(name).startsWith("."))
    .map(([name, content]) => ({
      name: placeOf(source, name),
      policy: { language, text: content.toString("utf8"), confidential },
      digest: `${language} ${confidential} ${hash("sha256", content)}`,
    }));
  if (found.length > 0) return found;
  throw new Obstacle("SourceEmpty", `${placeOf(source, path)} has no policy. Add one, or remove the reference.`);
}

async function load(sources: Sources, ref: PolicyRef): Promise<LoadedPolicy[]> {
  const source = await sources.load(ref);
  const byRef = known.get(source) ?? new Map<string, LoadedPolicy[]>();
  const key = `${ref.language} ${ref.path ?? ""}`;
  const policies = byRef.get(key) ?? policiesIn(source, ref);
  known.set(source, byRef.set(key, policies));
  return policies;
}

/** What its sources hold now. An earlier policy never stands in for one that cannot be read. */
export async function loadPolicies(sources: Sources, compliance: AddonCompliance): Promise<PolicySet> {
  const entries = await Promise.all(
    policyRefsOf(compliance).map(async (ref) => {
      const loaded = await attempt(() => load(sources, ref));
      return loaded instanceof Obstacle ? [{ name: sourceKey(ref), obstacle: loaded }] : loaded;
    }),
  );
  return { compliance: compliance.metadata.name, audit: compliance.spec.mode === "Audit", entries: entries.flat() };
}
