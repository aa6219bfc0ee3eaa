import type { AddonCompliance, ClusterAddon } from "@ingot/api";
import { type Cache, findCondition } from "@ingot/kube";
import { census, type Registry } from "@ingot/service";
import { Counter } from "prom-client";

export interface Meters {
  renders: Counter<"program">;
  checks: Counter<"result">;
  repairs: Counter;
}

type Objects<T extends ClusterAddon | AddonCompliance> = Pick<Cache<T>, "values">;

export function metersOf(
  registry: Registry,
  placements: Objects<ClusterAddon>,
  compliances: Objects<AddonCompliance>,
): Meters {
  const byReason = (name: string, kind: string, objects: () => (ClusterAddon | AddonCompliance)[]): void =>
    census(registry, {
      ...{ name, help: `${kind} by the reason of their Ready condition.`, label: "reason", always: ["Ready"] },
      values: () => objects().map(({ status }) => findCondition(status?.conditions, "Ready")?.reason),
    });
  byReason("ingot_cluster_addons", "ClusterAddons", () => placements.values());
  byReason("ingot_addon_compliances", "AddonCompliances", () => compliances.values());

  function counter<L extends string>(name: string, help: string, label: L, values: string[]): Counter<L> {
    const made = new Counter({ name, help, labelNames: [label], registers: [registry] });
    for (const value of values) made.labels(value).inc(0);
    return made;
  }
  return {
    renders: counter("ingot_addon_renders_total", "Runs of helm and kustomize.", "program", ["helm", "kustomize"]),
    checks: counter("ingot_policy_checks_total", "Runs of one policy over one bundle.", "result", [
      "passed",
      "violated",
      "broken",
    ]),
    repairs: new Counter({
      name: "ingot_addon_repairs_total",
      help: "Objects put back after drift.",
      registers: [registry],
    }),
  };
}
