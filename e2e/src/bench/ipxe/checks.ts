import type { LocalKubernetes } from "@ingot/local-cluster";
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

function sumOf(metrics: string, series: RegExp): number {
  const lines = metrics.split("\n").filter((line) => series.test(line));
  return lines.reduce((total, line) => total + Number(line.slice(line.lastIndexOf(" "))), 0);
}

/** How many of boot-service's HTTP responses so far were anything but the script for `target`. */
export async function otherAnswers(health: string, target: Target): Promise<number> {
  const metrics = await (await fetch(`http://${health}/metrics`)).text();
  const scripts = sumOf(metrics, new RegExp(`^ingot_boot_decisions_total{target="${target}"`));
  return sumOf(metrics, /^ingot_boot_http_responses_total\{/) - scripts;
}

/** By the API server's own count: reads and writes of all that boot-service has a right to, but watches and Leases. */
export async function apiCalls(kubernetes: LocalKubernetes): Promise<number> {
  const ours =
    /^apiserver_request_total\{(?!.*verb="WATCH").*(group="[\w.]*(sidero\.dev|ingot\.dev|x-k8s\.io)"|resource="(secrets|events)")/;
  return sumOf(await kubernetes.run(["get", "--raw", "/metrics"]), ours);
}
