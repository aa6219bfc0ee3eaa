import { type KeyRing, verifyToken } from "@ingot/pki/tokens";
import type { KnownServer } from "../../measure/known-servers.ts";
import { askOf } from "./requests.ts";

export type Target = "agent" | "environment";

/** Throws unless the machine is told to boot `target`, with a genuine token that names it. */
export async function checkScript(url: string, ring: KeyRing, machine: KnownServer, target: Target): Promise<void> {
  const script = await (await fetch(url + askOf(machine))).text();
  const folder = target === "agent" ? "agent-amd64" : "default";
  const token = /(?:ingot\.|configdata\?)token=([\w.-]+)/.exec(script)?.[1];
  if (!script.startsWith(`#!ipxe\nkernel /env/${folder}/`) || !token) {
    throw new Error(`${machine.uuid} was not told to boot its ${target}, but: ${script.slice(0, 60)}`);
  }
  const named = target === "agent" ? verifyToken(ring, token, "boot").uuid : verifyToken(ring, token, "config").server;
  if (named !== machine.uuid) throw new Error(`${machine.uuid} was given the token of ${named}.`);
}

export interface Counts extends Record<Target | "responses", number> {
  /** Of any verb, but for those of leader election. */
  apiCalls: number;
}

/** What boot-service says that it has done so far. */
export async function countsOf(health: string): Promise<Counts> {
  const lines = (await (await fetch(`http://${health}/metrics`)).text()).split("\n");
  const sum = (series: RegExp): number =>
    lines.reduce((total, line) => total + (series.test(line) ? Number(line.slice(line.lastIndexOf(" "))) : 0), 0);
  return {
    agent: sum(/^ingot_boot_decisions_total\{target="agent"/),
    environment: sum(/^ingot_boot_decisions_total\{target="environment"/),
    responses: sum(/^ingot_boot_http_responses_total\{/),
    apiCalls: sum(/^ingot_kube_requests_total\{(?!.*resource="leases")(?!.*method="WATCH")/),
  };
}
