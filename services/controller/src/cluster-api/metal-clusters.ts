import { capiOwnerOf, finalizers, metalClusters, type MetalCluster } from "@ingot/api";
import { type Cache, condition, type Controller, keyOf, setConditions, type WantedCondition } from "@ingot/kube";
import type { Context } from "../context.ts";
import { pausedCondition, type Core } from "./core.ts";

/** By Cluster API's contract, the provider leaves an object with this annotation to someone else. */
const managedElsewhere = "cluster.x-k8s.io/managed-by";

/** A MetalCluster stands for no infrastructure, so it is ready as soon as a Cluster owns it. */
export function metalClusterController(
  context: Context,
  core: Core,
  cache: Cache<MetalCluster, "cluster">,
): Controller {
  const { kube } = context;

  async function report(object: MetalCluster, ready: boolean, wanted: WantedCondition[]): Promise<void> {
    const observedGeneration = object.metadata.generation;
    const conditions = setConditions(
      object.status?.conditions,
      wanted.map((each) => ({ ...each, observedGeneration })),
    );
    await kube.updateStatus(metalClusters, object, {
      ready,
      conditions,
      ...(ready && { initialization: { provisioned: true } }),
    });
  }

  async function reconcile(key: string): Promise<void> {
    const object = cache.get(key);
    if (!object) return;
    if (object.metadata.deletionTimestamp) return kube.removeFinalizer(metalClusters, object, finalizers.metalCluster);
    if (managedElsewhere in (object.metadata.annotations ?? {})) return;

    const wasReady = object.status?.ready === true;
    const cluster = await core.clusterOf(object);
    const paused = pausedCondition(object, cluster);
    if (paused.status === "True") return report(object, wasReady, [paused]);
    if (!cluster || !capiOwnerOf(object, "Cluster")) {
      const message = "No Cluster owns it yet. Install Cluster API, and name it in a Cluster's infrastructureRef.";
      return report(object, wasReady, [condition("Ready", false, "WaitingForCluster", message), paused]);
    }
    const guarded = await kube.addFinalizer(metalClusters, object, finalizers.metalCluster);
    await report(guarded, true, [
      condition("Ready", true, "Ready", `Cluster ${cluster.metadata.name} owns it.`),
      paused,
    ]);
  }

  const controller = context.controller({ name: "metal-clusters", reconcile });
  cache.onChange((now) => now && controller.enqueue(keyOf(now)));
  core.clusters.onChange((now, before) => {
    const cluster = now ?? before;
    for (const each of cluster ? cache.byIndex("cluster", keyOf(cluster)) : []) controller.enqueue(keyOf(each));
  });
  return controller;
}
