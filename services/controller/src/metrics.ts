import { serverPhases } from "@ingot/api";
import type { Fleet } from "@ingot/fleet";
import { Gauge, type Registry } from "prom-client";

export function countServers(registry: Registry, fleet: Fleet): void {
  const servers = new Gauge({
    name: "ingot_servers",
    help: "Servers by phase.",
    labelNames: ["phase"],
    registers: [registry],
  });
  for (const phase of serverPhases) servers.set({ phase }, 0);
  fleet.servers.onChange((now, before) => {
    if (before?.status?.phase) servers.dec({ phase: before.status.phase });
    if (now?.status?.phase) servers.inc({ phase: now.status.phase });
  });
}
