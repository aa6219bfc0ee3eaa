import { reportAddressChanges } from "./addresses.ts";
import type { Agent } from "./agent.ts";
import { Credentials } from "./attestation/credentials.ts";
import type { Host } from "./host.ts";
import { takeInventory } from "./inventory.ts";
import { readKernelArgs } from "./kernel-args.ts";
import { Links } from "./links/links.ts";
import { reportLinks } from "./links/report.ts";
import { followOrders } from "./orders.ts";
import { Session } from "./session.ts";
import { cut, messageOf } from "./text.ts";
import { DEFAULT_TIMING, type Timing } from "./timing.ts";

const MAX_LOG_LINE = 1024;

/**
 * Registers the machine and follows agent-api's orders. Resolves when `signal` aborts or the host has been told to
 * reboot or to start another kernel. Rejects, having touched nothing, if the machine was not booted into the agent.
 */
export async function runAgent(host: Host, signal: AbortSignal, timings: Partial<Timing> = {}): Promise<void> {
  const args = readKernelArgs(await host.commandLine());
  const timing = { ...DEFAULT_TIMING, ...timings, ...(args.lldpMs !== undefined && { lldpMs: args.lldpMs }) };
  const log = consoleOf(host);

  const stopping = new AbortController();
  const running = AbortSignal.any([signal, stopping.signal]);
  const reboot = (reason: string): void => {
    if (running.aborted) return;
    log(`Rebooting: ${reason}`);
    stopping.abort();
  };
  const exit = { byKexec: false };
  const startKernel = (): void => {
    if (running.aborted) return;
    log("Handing over by kexec");
    exit.byKexec = true;
    stopping.abort();
  };
  const session = new Session({
    args,
    timing,
    signal: running,
    localAddress: host.sourceAddress?.(args.api.hostname),
    takeInventory: async () => (await takeInventory(agent, running)).inventory,
    reboot,
    log,
  });
  const agent: Agent = {
    host,
    args,
    session,
    links: new Links(host, timing),
    credentials: new Credentials(host, timing, log),
    verifiers: [],
    timing,
    bootMac: args.bootMac,
    log,
    reboot,
    startKernel,
  };
  running.addEventListener("abort", () => session.close());

  // No loop ends by itself, so a rejection while still running is a fault.
  const faults: unknown[] = [];
  await Promise.all(
    [followOrders, reportAddressChanges, reportLinks].map((loop) =>
      loop(agent, running).catch((error: unknown) => {
        if (!running.aborted) faults.push(error);
        stopping.abort();
      }),
    ),
  );
  if (faults.length > 0) throw faults[0];
  if (signal.aborted) return;
  if (!exit.byKexec) return host.reboot();
  await host.kexec?.start().catch((error: unknown) => {
    log(`Rebooting: kexec failed: ${messageOf(error)}`);
    return host.reboot();
  });
}

/** Says a thing once, however long the outage or the wait that repeats it. */
function consoleOf(host: Host): (message: string) => void {
  let last = "";
  return (message) => {
    if (message !== last) host.log(cut(message, MAX_LOG_LINE));
    last = message;
  };
}
