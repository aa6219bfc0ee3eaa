import { setTimeout as sleep } from "node:timers/promises";
import { serverClasses, servers } from "@ingot/api";
import { eventually } from "@ingot/local-cluster";
import { unattendedServiceNames, type Stack } from "@ingot/stack";
import type { KnownServer } from "../../measure/known-servers.ts";
import { cpuSeconds, peakMiB, timed } from "../../measure/usage.ts";
import { writesOf } from "../../site/audit.ts";
import { byService, type ByService, pidsOf } from "./watch.ts";

const PATIENCE = { timeout: 300_000 };

/**
 * An API server that starts has the controller convert every Server to v1alpha1, for a cache of its own. This waits
 * for that, stops the controller, and gives its peak memory.
 */
export async function warmUp({ kubernetes, services }: Stack): Promise<number> {
  // Without a limit, this is answered from that cache or not at all.
  const fromCache = `/apis/${servers.group}/v1alpha1/${servers.plural}?resourceVersion=0&labelSelector=none`;
  await eventually(() => kubernetes.run(["get", "--raw", fromCache]), PATIENCE);
  const peak = peakMiB(services.controller.pid);
  await services.controller.stop();
  return peak;
}

/** Starts the services one by one, so that none waits for another's list. */
export async function startInTurn(stack: Stack): Promise<Record<"seconds" | "cpuSeconds", ByService>> {
  const [seconds, used] = [byService(() => 0), byService(() => 0)];
  for (const name of unattendedServiceNames) {
    seconds[name] = (await timed({}, () => stack.services[name].start())).seconds;
    used[name] = cpuSeconds(stack.services[name].pid);
  }
  return { seconds, cpuSeconds: used };
}

export const peaksOf = ({ services }: Stack): ByService => byService((name) => peakMiB(services[name].pid));

/** Waits out the writes of a start: the class's list, and the status of the Environment. */
export async function settle(stack: Stack, count: number): Promise<void> {
  await eventually(async () => {
    const listed = (await stack.kube.get(serverClasses, "any"))?.status?.serversAvailable.length;
    if (listed !== count) throw new Error(`The class "any" lists ${listed ?? "no"} servers, not ${count}.`);
    const before = (await writesOf(stack)).length;
    await sleep(2000);
    const late = (await writesOf(stack)).slice(before);
    if (late.length > 0) throw new Error(`The services are still writing: ${late.slice(0, 5).join(", ")}`);
  }, PATIENCE);
}

/** Changes one annotation of each Server, 50 a second, and gives the CPU time in ms that each service spent on one. */
export async function costOfChange(stack: Stack, changed: readonly KnownServer[]): Promise<ByService> {
  const { cpuSeconds: used } = await timed(pidsOf(stack), async () => {
    for (const { uuid } of changed) {
      const annotations = { "example.com/note": "changed" };
      await Promise.all([stack.kube.patch(servers, uuid, { metadata: { annotations } }), sleep(20)]);
    }
  });
  return byService((name) => (1000 * used[name]) / changed.length);
}
