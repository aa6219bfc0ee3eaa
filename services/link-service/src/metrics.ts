import type { Registry } from "@ingot/service";
import { Counter, Gauge } from "prom-client";

export interface Meters {
  calls: Counter<"method" | "code">;
  logLines: Counter;
  logsClosed: Counter<"reason">;
  up: Gauge;
  peers: Gauge;
}

export function metersIn(registry: Registry): Meters {
  const registers = [registry];
  const calls = new Counter({
    name: "ingot_link_calls_total",
    help: "Provision and Publish calls from Talos machines, by result.",
    labelNames: ["method", "code"],
    registers,
  });
  // From zero, or a first refusal would show as no increase.
  for (const code of ["Ok", "Unauthenticated", "PermissionDenied", "FailedPrecondition"]) {
    calls.inc({ method: "Provision", code }, 0);
  }
  return {
    calls,
    logLines: new Counter({ name: "ingot_link_log_lines_total", help: "Log lines from machines.", registers }),
    logsClosed: new Counter({
      name: "ingot_link_log_connections_refused_total",
      help: "Log connections that link-service closed, by reason.",
      labelNames: ["reason"],
      registers,
    }),
    up: new Gauge({ name: "ingot_link_tunnel_up", help: "1 on the replica that holds the tunnels.", registers }),
    peers: new Gauge({ name: "ingot_link_peers", help: "WireGuard peers of this replica.", registers }),
  };
}
