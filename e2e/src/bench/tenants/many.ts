import { crds, dataStores, type Kind, type KubeObject, tenantControlPlanes } from "@ingot/api";
import { services } from "@ingot/clusters";
import { connect, findCondition, keyOf, secrets } from "@ingot/kube";
import { eventually, startKubernetes } from "@ingot/local-cluster";
import { startStack } from "@ingot/stack";
import { startEtcd } from "../../hosted/etcd.ts";
import { deployments } from "../../hosted/pod-runner.ts";
import { register } from "../../hosted/store-server.ts";
import { namespace, Tenants } from "../../hosted/tenants.ts";
import { peakMiB, timed } from "../../measure/usage.ts";
import { auditedWrites, type Write } from "../../site/audit.ts";
import { byWriters } from "../fleet/stages.ts";

type Stored = KubeObject & { status?: object };

const kinds = new Map<string, Kind<Stored>>(
  [tenantControlPlanes, dataStores, secrets, services, deployments].map((kind) => [kind.plural, kind]),
);

export interface Run {
  seconds: number;
  peakMiB: number;
  cpuSeconds: Record<"service" | "apiServer", number>;
  /** Those that went through. */
  writes: Write[];
  /** Each object as it ended up, by RESOURCE/NAME. */
  objects: Map<string, Stored>;
}

/** From the first create until every tenant's status tells of its Deployment. No pod is started. */
export async function runOurs(count: number): Promise<Run> {
  await using stack = await startStack({ audit: true, services: ["controller", "control-plane-service"] });
  await using etcd = await startEtcd();
  const { kube } = stack;
  await register(kube, "default", etcd.settings);
  await eventually(async () => {
    if (!(await kube.get(dataStores, "default"))?.status?.ready) throw new Error("The DataStore is not Ready.");
  });

  const [deployed, allDeployed] = [new Set<string>(), Promise.withResolvers<undefined>()];
  const watch = kube.cache(tenantControlPlanes);
  watch.onChange((now) => {
    if (now && findCondition(now.status?.conditions, "Ready")?.reason === "PodsNotReady") deployed.add(keyOf(now));
    if (deployed.size === count) allDeployed.resolve(undefined);
  });
  await watch.start();

  const earlier = (await auditedWrites(stack)).length;
  const pids = {
    service: stack.services["control-plane-service"].pid,
    apiServer: stack.kubernetes.pids()["kube-apiserver"],
  };
  const { seconds, cpuSeconds } = await timed(pids, async () => {
    const tenants = new Tenants(kube);
    await byWriters(Array(count).keys(), (at) =>
      tenants.create({ addons: { coreDNS: {}, kubeProxy: {} } }, `tenant-${at}`),
    );
    await allDeployed.promise;
  });
  const writes = (await auditedWrites(stack))
    .slice(earlier)
    .filter(({ code = 0, resource = "" }) => code < 300 && kinds.has(resource));
  const objects = new Map<string, Stored>();
  for (const [resource, kind] of kinds) {
    for (const object of await kube.list(kind, { namespace }))
      objects.set(`${resource}/${object.metadata.name}`, object);
  }
  return { seconds, cpuSeconds, peakMiB: peakMiB(pids.service), writes, objects };
}

/** The same writes of the same objects, to an API server that nothing else reads or watches. Gives the seconds. */
export async function runBare({ writes, objects }: Run): Promise<number> {
  await using kubernetes = await startKubernetes({ audit: true });
  await kubernetes.applyCrds(crds);
  await using undo = new AsyncDisposableStack();
  const kube = undo.adopt(
    await connect({ name: "bare", kubeconfig: kubernetes.kubeconfig, qps: 1e6, burst: 1e6 }),
    (each) => each.close(),
  );

  async function replay([key, own]: [string, Write[]]): Promise<void> {
    const [object, kind] = [objects.get(key), kinds.get(own[0]?.resource ?? "")];
    if (!object || !kind) throw new Error(`The benchmark cannot imitate a write to ${key}.`);
    const { uid: _uid, resourceVersion: _version, creationTimestamp: _created, ...metadata } = object.metadata;
    const { status, ...draft } = { ...object, metadata };
    for (const [turn, { verb, subresource }] of own.entries()) {
      if (turn === 0) await (verb === "create" ? kube.create(kind, draft) : kube.apply(kind, draft));
      else if (subresource) await kube.patchStatus(kind, metadata, { ...status, observedGeneration: turn });
      else await kube.patch(kind, metadata, { metadata: { annotations: { turn: String(turn) } } });
    }
  }
  // The first create of a new kind waits 2 s, which in our run was over before the clock started.
  await new Tenants(kube).create({}, "first");
  const byObject = Map.groupBy(writes, ({ resource = "", name = "" }) => `${resource}/${name}`);
  return (await timed({}, () => byWriters(byObject, replay))).seconds;
}
