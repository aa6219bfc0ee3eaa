import type { Client, ControllerMetrics } from "@ingot/kube";
import { collectDefaultMetrics, Counter, Gauge, Histogram, type Registry } from "prom-client";

export interface RuntimeMetrics extends ControllerMetrics {
  request: (method: string, resource: string, code: number) => void;
  leading: (lease: string, leading: boolean) => void;
  watchCaches: (client: Client) => void;
}

/** The metrics that every service has. */
export function runtimeMetrics(registry: Registry, component: string, version: string): RuntimeMetrics {
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  const gauge = (name: string, help: string, label: string, collect?: (this: Gauge) => void): Gauge =>
    new Gauge({ name, help, labelNames: [label], registers, collect });

  // Not "service", which Prometheus's own target label of that name would push aside.
  const labelNames = ["component", "version"];
  new Gauge({ name: "ingot_build_info", help: "Always 1.", labelNames, registers }).set({ component, version }, 1);
  const leader = gauge("ingot_leader", "1 while this replica holds the Lease.", "lease");
  const depth = gauge("ingot_queue_depth", "Keys that are due and waiting for a worker.", "controller");
  const requests = new Counter({
    name: "ingot_kube_requests_total",
    help: "Requests to the API server. Code 0 means that no answer came.",
    labelNames: ["method", "resource", "code"],
    registers,
  });
  const reconciles = new Counter({
    name: "ingot_reconciles_total",
    help: "Reconciles, by how they ended.",
    labelNames: ["controller", "result"],
    registers,
  });
  const durations = new Histogram({
    name: "ingot_reconcile_duration_seconds",
    help: "Time that one reconcile took.",
    labelNames: ["controller"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    registers,
  });

  return {
    request: (method, resource, code) => requests.inc({ method, resource, code }),
    leading: (lease, leading) => leader.set({ lease }, Number(leading)),
    depth: (controller, keys) => depth.set({ controller }, keys),
    reconciled(controller, result, seconds) {
      reconciles.inc({ controller, result });
      durations.observe({ controller }, seconds);
    },
    watchCaches(client) {
      const perCache = (name: string, help: string, field: "size" | "stale"): Gauge =>
        gauge(name, help, "cache", function () {
          this.reset();
          const needed = client.runningCaches().filter(({ optional }) => !optional);
          for (const cache of needed) this.set({ cache: cache.name }, Number(cache[field]));
        });
      perCache("ingot_cache_objects", "Objects in the cache.", "size");
      perCache("ingot_cache_stale", "1 while the cache cannot vouch for being current.", "stale");
    },
  };
}
