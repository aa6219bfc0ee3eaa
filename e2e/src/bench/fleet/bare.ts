import { crds, type Kind, type KubeObject } from "@ingot/api";
import { connect, type Client } from "@ingot/kube";
import { startKubernetes } from "@ingot/local-cluster";
import { timed } from "../../measure/usage.ts";
import type { Write } from "../../site/audit.ts";
import type { Stage } from "./ours.ts";
import { byWriters, writtenKinds, type StageName } from "./stages.ts";

type Sample = KubeObject & { status?: object };

/** Something in each kind's status to change, since the API server stores no write that changes nothing. */
const statusChanges: Record<string, (turn: number) => object> = {
  servers: (turn) => ({ wipeCode: `${turn}` }),
  serverclaims: (turn) => ({ observedGeneration: turn }),
  serverbindings: (turn) => ({ ready: turn % 2 === 0 }),
  serverclasses: (turn) => ({ serversInUse: [`${turn}`] }),
};

/** What has been written to each object, by kind and name. */
type History = Map<string, { writes: number; statusWrites: number; statusOf?: Sample }>;

/** Makes one write of the same sort as ours, to an object that is shaped like ours. */
async function imitate(kube: Client, history: History, write: Write, samples: Stage["samples"]): Promise<void> {
  const { resource = "", name = "", subresource } = write;
  const kind: Kind<Sample> | undefined = writtenKinds.get(resource);
  const sample: Sample | undefined = samples.get(resource);
  if (!kind || !sample) throw new Error(`The benchmark cannot imitate a write to ${resource}.`);
  const { namespace, labels, annotations, finalizers } = sample.metadata;
  const key = `${resource}/${name}`;
  const past = history.get(key) ?? { writes: 0, statusWrites: 0 };
  history.set(key, past);

  if (past.writes++ === 0) {
    await kube.create(kind, { ...sample, metadata: { name, namespace, labels, annotations, finalizers } });
  } else if (subresource) {
    const rest = past.statusOf === sample ? {} : sample.status;
    past.statusOf = sample;
    await kube.patchStatus(kind, { name, namespace }, { ...rest, ...statusChanges[resource]?.(past.statusWrites++) });
  } else {
    await kube.patch(kind, { name, namespace }, { metadata: { annotations: { turn: `${past.writes}` } } });
  }
}

/** The writes of a run, made again to an API server that nothing else reads or watches. Gives each stage's time. */
export async function runBare(ours: Record<StageName, Stage>): Promise<Record<StageName, number>> {
  await using kubernetes = await startKubernetes({ audit: true, large: true });
  await kubernetes.applyCrds(crds);
  await using undo = new AsyncDisposableStack();
  const kube = await connect({ name: "bare", kubeconfig: kubernetes.kubeconfig, qps: 1e6, burst: 1e6 });
  undo.defer(() => kube.close());

  const history: History = new Map();
  async function stage({ writes, samples }: Stage): Promise<number> {
    const byObject = Map.groupBy(writes, ({ resource = "", name = "" }) => `${resource}/${name}`);
    const { seconds } = await timed({}, () =>
      byWriters(byObject.values(), async (each) => {
        for (const write of each) await imitate(kube, history, write, samples);
      }),
    );
    return seconds;
  }
  return { Available: await stage(ours.Available), Provisioned: await stage(ours.Provisioned) };
}
