import { claimPhases, serverPhases, type Server, type ServerClaim } from "@ingot/api";
import { findCondition, type Cache } from "@ingot/kube";
import { withheldActions } from "@ingot/lifecycle";
import { Gauge, Histogram, type Registry } from "prom-client";

type Source<T extends Server | ServerClaim> = Pick<Cache<T>, "stale" | "values">;

export interface Metrics {
  /** Called by the replica that wrote the next phase, so that each is counted once. */
  phaseEnded: (before: Server) => void;
}

function secondsInPhase({ status }: Server): number | undefined {
  return status?.phaseSince ? Math.max(0, (Date.now() - Date.parse(status.phaseSince)) / 1000) : undefined;
}

/**
 * The gauges describe the cluster, not the replica: a standby exports the same values, so queries take `max`.
 * A replica whose cache is stale exports none, lest its old values win.
 */
export function fleetMetrics(registry: Registry, servers: Source<Server>, claims: Source<ServerClaim>): Metrics {
  const registers = [registry];
  function census<T extends Server | ServerClaim>(
    source: Source<T>,
    definition: { name: string; help: string; labelNames: string[] },
    count: (gauge: Gauge, objects: T[]) => void,
  ): void {
    new Gauge({
      ...definition,
      registers,
      collect() {
        this.reset();
        if (!source.stale) count(this, source.values());
      },
    });
  }
  const inPhase = <T extends Server | ServerClaim>(objects: T[], phase: string): T[] =>
    objects.filter(({ status }) => status?.phase === phase);

  census(servers, { name: "ingot_servers", help: "Servers by phase.", labelNames: ["phase"] }, (gauge, all) => {
    for (const phase of serverPhases) gauge.set({ phase }, inPhase(all, phase).length);
  });
  census(claims, { name: "ingot_claims", help: "ServerClaims by phase.", labelNames: ["phase"] }, (gauge, all) => {
    for (const phase of claimPhases) gauge.set({ phase }, inPhase(all, phase).length);
  });
  census(
    servers,
    {
      name: "ingot_servers_longest_in_phase_seconds",
      help: "The longest that any Server now in the phase has been in it.",
      labelNames: ["phase"],
    },
    (gauge, all) => {
      const longer = (longest: number, server: Server): number => Math.max(longest, secondsInPhase(server) ?? 0);
      for (const phase of serverPhases) gauge.set({ phase }, inPhase(all, phase).reduce(longer, 0));
    },
  );
  census(
    servers,
    { name: "ingot_servers_not_ready", help: "Servers that are not Ready.", labelNames: ["phase", "reason"] },
    (gauge, all) => {
      for (const { status } of all) {
        const ready = findCondition(status?.conditions, "Ready");
        if (status?.phase && ready?.status === "False") gauge.inc({ phase: status.phase, reason: ready.reason ?? "" });
      }
    },
  );
  census(
    servers,
    {
      name: "ingot_servers_withheld",
      help: "Servers by what Ingot would do to them next, were it not in observe-only mode.",
      labelNames: ["action"],
    },
    (gauge, all) => {
      const reasons = all.map(({ status }) => findCondition(status?.conditions, "ObserveOnly")?.reason);
      for (const action of withheldActions) {
        gauge.set({ action }, reasons.filter((reason) => reason === `Would${action}`).length);
      }
    },
  );

  const durations = new Histogram({
    name: "ingot_server_phase_duration_seconds",
    help: "Time that Servers spent in a phase that they have left.",
    labelNames: ["phase"],
    buckets: [10, 30, 60, 120, 300, 600, 1200, 1800, 3600, 4 * 3600, 12 * 3600, 86_400, 7 * 86_400],
    registers,
  });
  for (const phase of serverPhases) durations.zero({ phase });
  return {
    phaseEnded(before) {
      const [phase, seconds] = [before.status?.phase, secondsInPhase(before)];
      if (phase && seconds !== undefined) durations.observe({ phase }, seconds);
    },
  };
}
