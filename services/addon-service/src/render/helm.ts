import { hash } from "node:crypto";
import { digestOf } from "@ingot/kube";
import { kindsDefinedIn } from "../install/objects.ts";
import { Obstacle } from "../obstacle.ts";
import { filesAt } from "../sources/files.ts";
import type { Inputs, Part } from "./inputs.ts";
import { objectsIn, placeOf } from "./manifests.ts";
import type { Job } from "./program.ts";
import { areSchemasConfined } from "./values-schema.ts";

/** What a chart can ask about its cluster and its release. */
export interface Capabilities {
  version: string;
  /** Such as "apps/v1" and "apps/v1/Deployment". */
  apis: string[];
  upgrade: boolean;
}

/** `helm package` puts a chart into a folder named after it. */
function chartIn(part: Part): string {
  const { files, path } = part;
  const prefix = path && `${path}/`;
  if (files.has(`${prefix}Chart.yaml`) || (files.has(path) && path.endsWith(".tgz"))) return path;
  const found = [...files.keys()].filter(
    (name) => name.startsWith(prefix) && /^[^/]+\/Chart\.yaml$/.test(name.slice(prefix.length)),
  );
  if (found.length === 1) return found.join().slice(0, -"/Chart.yaml".length);
  const remedy =
    found.length > 1 ? "Choose one with path" : "Set path to its folder, or store the .tgz of `helm package`";
  throw new Obstacle(
    "SourceInvalid",
    `${placeOf(part, path)} has ${found.length > 1 ? "several charts" : "no Chart.yaml"}. ${remedy}.`,
  );
}

/** Of the chart alone, so that a commit elsewhere in its repository runs no hook. */
export function digestOfChart(part: Part): string {
  const folder = chartIn(part);
  return digestOf(
    filesAt(part.files, folder).map(([name, content]) => [name.slice(folder.length), hash("sha256", content)]),
  );
}

/** `helm install` makes the CRDs in crds/ before it renders, so a chart can count on finding them. */
function ownApisOf(chart: Part, folder: string): string[] {
  const crds = filesAt(chart.files, `${folder}/crds`).filter(([name]) => /\.(ya?ml|json)$/.test(name));
  return kindsDefinedIn(crds.flatMap(([name, content]) => objectsIn(content, placeOf(chart, name)))).flatMap(
    ({ group, version, kind }) => [`${group}/${version}`, `${group}/${version}/${kind}`],
  );
}

export function helmJob(
  chart: NonNullable<Inputs["helm"]>,
  { namespace, values }: Inputs,
  { version, apis, upgrade }: Capabilities,
): Pick<Job, "args" | "files"> {
  const folder = chartIn(chart);
  const files = filesAt(chart.files, folder).map(([name, content]): [string, Buffer] => [`source/${name}`, content]);
  return {
    files: [...files, ["values.json", JSON.stringify(values)]],
    args: [
      ...[
        "template",
        "--include-crds",
        "--values=values.json",
        `--namespace=${namespace}`,
        `--kube-version=${version}`,
      ],
      ...[...apis, ...ownApisOf(chart, folder)].map((each) => `--api-versions=${each}`),
      ...(areSchemasConfined(files) ? [] : ["--skip-schema-validation"]),
      ...(upgrade ? ["--is-upgrade"] : []),
      ...["--", chart.releaseName, `./source/${folder}`],
    ],
  };
}
