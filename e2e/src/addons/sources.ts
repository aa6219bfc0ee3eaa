import { hash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Kind, KubeObject } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { findProgram, type LocalKubernetes, runTool, tempDir } from "@ingot/local-cluster";
import { stringify } from "yaml";
import type { Origin } from "../site/origin.ts";
import { crd } from "./objects.ts";

export type Files = Record<string, string>;

export const yamlOf = (...objects: object[]): string => objects.map((each) => stringify(each)).join("---\n");

async function packed(files: Files, pack: (source: string, out: string) => Promise<unknown>): Promise<Buffer> {
  await using dir = tempDir();
  const [source, out] = [join(dir.path, "source"), join(dir.path, "out")];
  await mkdir(out);
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(source, path)), { recursive: true });
    await writeFile(join(source, path), text);
  }
  await pack(source, out);
  return await readFile(join(out, ...(await readdir(out))));
}

export const tarballOf = (files: Files): Promise<Buffer> =>
  packed(files, (source, out) => runTool("tar", ["-czf", join(out, "all.tgz"), "-C", source, "."]));

/** What `helm package` makes of a chart with these files. */
export function chartOf(files: Files): Promise<Buffer> {
  const all = { "Chart.yaml": "apiVersion: v2\nname: sample\nversion: 1.0.0\n", ...files };
  return packed(all, async (source, out) =>
    runTool(await findProgram("helm"), ["package", source, "--destination", out], { env: { HOME: source } }),
  );
}

const fluxPlurals = {
  GitRepository: "gitrepositories",
  OCIRepository: "ocirepositories",
  Bucket: "buckets",
  HelmChart: "helmcharts",
};

export type FluxKind = keyof typeof fluxPlurals;

const group = "source.toolkit.fluxcd.io";

/** Before Flux 2.6, these were not yet v1. */
const versionOf = (kind: string): string => (kind === "OCIRepository" ? "v1beta2" : "v1");

/** Stands in for Flux: its kinds with no schema, and the artifacts that source-controller would publish. */
export class Flux {
  readonly #kube: Client;
  readonly #origin: Origin;

  constructor(kube: Client, origin: Origin) {
    this.#kube = kube;
    this.#origin = origin;
  }

  install({ applyCrds }: LocalKubernetes): Promise<void> {
    return applyCrds(Object.entries(fluxPlurals).map(([kind, plural]) => crd(group, kind, plural, versionOf(kind))));
  }

  /** Makes the source if need be. Without an archive, it has no artifact. */
  async publish(kind: FluxKind, name: string, archive?: Buffer, changes: object = {}): Promise<void> {
    const sources: Kind<KubeObject> = {
      group,
      version: versionOf(kind),
      kind,
      plural: fluxPlurals[kind],
      namespaced: true,
    };
    const artifact = archive && {
      url: this.#origin.publish(archive),
      digest: `sha256:${hash("sha256", archive)}`,
      ...changes,
    };
    const source = { metadata: { namespace: "default", name }, status: { artifact } };
    await this.#kube.apply(sources, source);
  }
}
