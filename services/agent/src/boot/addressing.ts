import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { networkInterfaces } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { attribute } from "../hardware/sysfs.ts";
import { ipv6State } from "./ipv6-state.ts";
import { type NetworkPlan, planLease } from "./lease.ts";
import { ip } from "./programs.ts";
import type { NetworkSettings } from "./settings.ts";
import { planStatic } from "./static-plan.ts";

/** udhcpc calls this at each event. It only prints its environment, so no shell ever reads a lease. */
export const DHCP_SCRIPT = "/etc/udhcpc/report";
export const POLL_MS = 250;

export type Log = (message: string) => void;

interface Job {
  device: string;
  log: Log;
  onAddress: (cidr: string) => void;
  signal: AbortSignal;
}

/** Gets the device an address and keeps it. Resolves only once `signal` has aborted and nothing more will change. */
export async function keepAddress(addressing: NetworkSettings["addressing"], job: Job): Promise<void> {
  if (addressing.kind === "dhcp") return keepLease(job);
  const { device, log, signal } = job;
  const given = addressing.kind === "static" ? addressing.address : undefined;
  if (addressing.kind === "static") await apply(planStatic(device, addressing), log);
  const address = given?.includes(":") === false ? given : await awaitIpv6(job);
  if (address) job.onAddress(given ?? address);
  if (!signal.aborted) await once(signal, "abort");
}

/**
 * Waits until the kernel has made sure that nobody else has the device's addresses. A connection made before then
 * would come from the link-local address, and hang. Gives one of them, unless the wait was cut short.
 */
async function awaitIpv6({ device, signal }: Job): Promise<string | undefined> {
  while (!signal.aborted) {
    const state = ipv6State(attribute("/proc/net/if_inet6"), device);
    if (state === "duplicate") throw new Error(`another machine has the IPv6 address of ${device}. Give it its own`);
    const { cidr } = networkInterfaces()[device]?.find((each) => each.family === "IPv6" && each.scopeid === 0) ?? {};
    if (state === "ready" && cidr) return cidr;
    await sleep(POLL_MS);
  }
  return undefined;
}

async function keepLease(job: Job): Promise<void> {
  const { device, signal } = job;
  const extraOptions = ["mtu", "search", "staticroutes"].flatMap((option) => ["-O", option]);
  // It never gives up: a switch port can take a minute to start forwarding.
  const args = ["-f", "-i", device, "-s", DHCP_SCRIPT, "-t", "10", "-T", "2", "-A", "3", ...extraOptions];
  const udhcpc = spawn("/bin/udhcpc", args, { stdio: ["ignore", "pipe", "ignore"] });
  signal.addEventListener("abort", () => udhcpc.kill("SIGKILL"));

  let applied: string | undefined;
  for await (const lease of dhcpEvents(udhcpc.stdout)) {
    if (!["bound", "renew", "deconfig"].includes(lease.event ?? "")) continue;
    const plan = planLease(device, lease);
    if (JSON.stringify(plan ?? null) === applied) continue;
    applied = JSON.stringify(plan ?? null);
    await ip("-f", "inet", "addr", "flush", "dev", device);
    if (!plan) continue;
    await apply(plan, job.log);
    job.onAddress(plan.address);
  }
  if (!signal.aborted) throw new Error("the DHCP client ended");
}

async function apply({ commands, hostname, resolvConf }: NetworkPlan, log: Log): Promise<void> {
  for (const command of commands) await ipOrWarn(command, log);
  if (hostname) await writeFile("/proc/sys/kernel/hostname", hostname);
  await writeFile("/etc/resolv.conf", resolvConf);
}

/** An MTU that the NIC cannot do, or one bad route, need not keep the machine off the network. */
export async function ipOrWarn(args: string[], log: Log): Promise<void> {
  await ip(...args).catch((error: unknown) => log(`Warning: ${(error as Error).message}`));
}

/** Each variable ends with a NUL, which no value can hold, and each event with one more. */
export async function* dhcpEvents(output: Readable): AsyncGenerator<Partial<Record<string, string>>> {
  let unread = "";
  for await (const chunk of output.setEncoding("latin1") as AsyncIterable<string>) {
    const events = (unread + chunk).split("\0\0");
    unread = events.pop() ?? "";
    for (const event of events) {
      const variables = event.split("\0").map((variable) => /^([^=]*)=(.*)$/s.exec(variable) ?? []);
      yield Object.fromEntries(variables.map(([, name = "", value = ""]) => [name, value]));
    }
  }
}
