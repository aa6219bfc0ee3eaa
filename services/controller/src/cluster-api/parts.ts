import { metalClusters, type MetalCluster } from "@ingot/api";
import { findCondition, keyOf, type Controller } from "@ingot/kube";
import type { Part } from "@ingot/service";
import { Gauge, type Registry } from "prom-client";
import type { Allocator } from "../claims/reconcile.ts";
import type { Context } from "../context.ts";
import { Core, isProvisioned } from "./core.ts";
import { metalClusterController } from "./metal-clusters.ts";
import { metalMachineKind } from "./metal-machines.ts";
import { Workloads } from "./workloads.ts";

function registerMetrics(registry: Registry, { metalMachines }: Context, workloads: Workloads): void {
  new Gauge({
    name: "ingot_metal_machines",
    help: "MetalMachines by the reason of their Ready condition.",
    labelNames: ["ready", "reason"],
    registers: [registry],
    collect() {
      this.reset();
      for (const { status } of metalMachines.stale ? [] : metalMachines.values()) {
        const ready = findCondition(status?.conditions, "Ready");
        this.inc({ ready: String(ready?.status === "True"), reason: ready?.reason ?? "" });
      }
    },
  });
  new Gauge({
    name: "ingot_workload_clusters",
    help: "Workload clusters that have servers, by whether their Nodes can be read. A standby counts none.",
    labelNames: ["state"],
    registers: [registry],
    collect() {
      for (const [state, count] of Object.entries(workloads.census())) this.set({ state }, count);
    },
  });
}

/** Cluster API's infrastructure provider. The controllers run on the leader. */
export function clusterApi(
  context: Context,
  allocator: Allocator,
  registry: Registry,
): { caches: Part[]; controllers: Part[] } {
  const core = new Core(context.kube);
  const clusters = context.kube.cache(metalClusters, {
    indexes: { cluster: (each: MetalCluster) => [core.clusterKeyOf(each) ?? ""] },
  });
  const workloads = new Workloads(context, core, (each) => machines.enqueue(keyOf(each)));
  const machines: Controller = allocator.controller("metal-machines", metalMachineKind(context, core, workloads));

  core.machines.onChange((now, before) => {
    const machine = now ?? before;
    const owned = machine ? context.metalMachines.byIndex("machine", keyOf(machine)) : [];
    for (const each of owned) machines.enqueue(keyOf(each));
  });
  core.clusters.onChange((now, before) => {
    // A Cluster's status changes with each of its machines, and all of them need not look each time.
    if (now && before && now.spec?.paused === before.spec?.paused && isProvisioned(now) === isProvisioned(before))
      return;
    const cluster = now ?? before;
    for (const each of cluster ? core.metalMachinesOf(context.metalMachines, keyOf(cluster)) : [])
      machines.enqueue(keyOf(each));
  });
  registerMetrics(registry, context, workloads);
  return {
    caches: [core.clusters, core.machines, clusters],
    controllers: [workloads, metalClusterController(context, core, clusters), machines],
  };
}
