import { digestOf, Slots } from "@ingot/kube";
import type { Manifest } from "@ingot/policy";
import type { Settings } from "../flags.ts";
import { Memo, MIB } from "../memo.ts";
import type { Meters } from "../metrics.ts";
import { attempt, Obstacle } from "../obstacle.ts";
import { secretsOfObjects } from "../secrecy.ts";
import { type Capabilities, digestOfChart, helmJob } from "./helm.ts";
import type { Inputs, Part } from "./inputs.ts";
import { kustomizeJob } from "./kustomize.ts";
import { objectsIn, placeOf, readPlain, sizeLimit, someOf } from "./manifests.ts";
import { passwordsIn, withInstalledPasswords } from "./passwords.ts";
import { type Job, runProgram } from "./program.ts";
import { substitute, type Values } from "./variables.ts";

export interface Rendered {
  objects: Manifest[];
  /** What no status may repeat. */
  secrets: string[];
}

/** A bundle whose chart, if it has one, is not rendered yet. */
export interface Plan {
  /** Charts make passwords and certificates at random, so it names a chart's inputs, and the rest by its objects. */
  revision: string;
  render(capabilities: () => Promise<Capabilities>, installed: readonly Manifest[]): Promise<Rendered>;
}

/** Parsed, a text takes a few times its length. */
export const weightOf = (value: unknown): number => 3 * JSON.stringify(value).length;

const builtInNamespaces = ["default", "kube-system", "kube-public", "kube-node-lease"];
const nameOf = ({ label, digest, path }: Part): string[] => [label, digest, path];

function withNamespace(objects: Manifest[], { namespace: name, createNamespace }: Inputs): Manifest[] {
  const has = objects.some(
    ({ apiVersion, kind, metadata }) => apiVersion === "v1" && kind === "Namespace" && metadata.name === name,
  );
  if (has || !createNamespace || builtInNamespaces.includes(name)) return objects;
  return [{ apiVersion: "v1", kind: "Namespace", metadata: { name } }, ...objects];
}

/** Turns sources into objects, and does no work twice. */
export class Renderer {
  readonly #flags: Settings;
  readonly #meters: Meters;
  readonly #parts = new Memo<Manifest[]>(96 * MIB, weightOf);
  readonly #filled = new Memo<Rendered & { digest: string }>(64 * MIB, weightOf);
  readonly #chartDigests = new Memo<string>(MIB, () => 0);
  readonly #slots = new Slots({
    count: 2,
    longestWaitMs: 60_000,
    tooBusy: () => new Obstacle("Progressing", "It is waiting for its turn to be rendered.", { retry: true }),
  });

  constructor(flags: Settings, meters: Meters) {
    this.#flags = flags;
    this.#meters = meters;
  }

  /** `owner` names the Addon and the cluster, since no two may share what a chart makes at random. */
  async plan(owner: string, inputs: Inputs): Promise<Plan> {
    const { manifests, kustomize, helm, facts, values, namespace, createNamespace } = inputs;
    const key = digestOf([manifests.map(nameOf), kustomize && nameOf(kustomize), facts, values]);
    const plain = await this.#filled.get(key, () => this.#fill(inputs));
    const chart = helm && [
      await this.#chartDigests.get(digestOf(nameOf(helm)), () => Promise.try(digestOfChart, helm)),
      helm.releaseName,
      values,
    ];
    const revision = digestOf([plain.digest, chart, namespace, createNamespace, inputs.reapply]);
    return {
      revision,
      render: async (capabilities, installed) => {
        const charted = helm ? await this.#chart([owner, revision], helm, inputs, await capabilities(), installed) : [];
        const secrets = [...inputs.secrets, ...plain.secrets, ...(helm?.confidential ? secretsOfObjects(charted) : [])];
        return { objects: withNamespace([...charted, ...plain.objects], inputs), secrets };
      },
    };
  }

  async #chart(
    key: string[],
    chart: NonNullable<Inputs["helm"]>,
    inputs: Inputs,
    capabilities: Capabilities,
    installed: readonly Manifest[],
  ): Promise<Manifest[]> {
    const render = (turn: number): Promise<Manifest[]> =>
      this.#parts.get(digestOf([key, capabilities, turn]), () => this.#helm(chart, inputs, capabilities));
    const objects = await render(1);
    const [rendered, before] = [passwordsIn(objects, inputs.namespace), passwordsIn(installed, inputs.namespace)];
    if ([...rendered].every(([place, text]) => (before.get(place) ?? text) === text)) return objects;
    const again = passwordsIn(await render(2), inputs.namespace);
    return withInstalledPasswords(objects, { rendered, again, installed: before });
  }

  /** Helm quotes values in too many forms to search for, so the words for a failure come from a run without the secret ones. */
  async #helm(chart: NonNullable<Inputs["helm"]>, inputs: Inputs, capabilities: Capabilities): Promise<Manifest[]> {
    const run = (values: Values): Promise<Manifest[]> =>
      this.#run("helm", chart, helmJob(chart, { ...inputs, values }, capabilities));
    const { values, maskedValues } = inputs;
    const result = await attempt(() => run(values));
    if (!(result instanceof Obstacle)) return result;
    if (!maskedValues || result.retry) throw result;
    const second = await attempt(() => run(maskedValues));
    throw second instanceof Obstacle
      ? new Obstacle(
          second.reason,
          `${second.message.replace(/\.?$/, ".")} That is with the values from Secrets hidden.`,
          second,
        )
      : new Obstacle(
          result.reason,
          `Cannot render ${chart.label}, because of a value from a Secret. Run helm template yourself to see which.`,
        );
  }

  async #fill({ manifests, kustomize, facts, values }: Inputs): Promise<Rendered & { digest: string }> {
    const filled: Rendered = { objects: [], secrets: [] };
    const tally = sizeLimit();
    for (const part of [...(kustomize ? [kustomize] : []), ...manifests]) {
      const written = await this.#parts.get(digestOf([nameOf(part), part === kustomize]), async () =>
        part === kustomize ? this.#run("kustomize", part, kustomizeJob(part)) : readPlain(part, part.path),
      );
      const where = placeOf(part, part.path);
      // Read again, since a value may have put anything in the place of a name or a kind.
      const objects = objectsIn(
        JSON.stringify(substitute(written, { cluster: facts, values }, where)),
        `${where}, once filled in`,
      );
      filled.objects = [...filled.objects, ...tally(objects)];
      if (part.confidential) filled.secrets = [...filled.secrets, ...secretsOfObjects(objects)];
    }
    return { ...filled, digest: digestOf(filled.objects) };
  }

  async #run(program: "helm" | "kustomize", part: Part, job: Pick<Job, "args" | "files">): Promise<Manifest[]> {
    const what = placeOf(part, part.path);
    const censor = (text: string): string =>
      part.confidential ? `${program}'s words are withheld, since they may quote the Secret. Run it yourself.` : text;
    this.#meters.renders.inc({ program });
    const printed = await this.#slots.run(() =>
      runProgram({ ...job, program: this.#flags[program], timeoutMs: this.#flags.renderTimeout, what, censor }),
    );
    return someOf(objectsIn(printed, `What ${program} makes of ${what}`), what);
  }
}
