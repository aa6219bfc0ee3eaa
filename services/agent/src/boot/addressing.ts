import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { networkInterfaces } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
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
  if (addressing.kind === "static") await apply(planStatic(job.device, addressing), job);
  else await awaitAdvertisement(job);
  if (!job.signal.aborted) await once(job.signal, "abort");
}

/** The kernel makes the address itself, and keeps it. */
async function awaitAdvertisement({ device, onAddress, signal }: Job): Promise<void> {
  while (!signal.aborted) {
    const { cidr } = networkInterfaces()[device]?.find((each) => each.family === "IPv6" && each.scopeid === 0) ?? {};
    if (cidr) {
      onAddress(cidr);
      return;
    }
    await sleep(POLL_MS);
  }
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
    if (plan) await apply(plan, job);
  }
  if (!signal.aborted) throw new Error("the DHCP client ended");
}

async function apply({ address, commands, hostname, resolvConf }: NetworkPlan, { log, onAddress }: Job): Promise<void> {
  for (const command of commands) await ipOrWarn(command, log);
  if (hostname) await writeFile("/proc/sys/kernel/hostname", hostname);
  await writeFile("/etc/resolv.conf", resolvConf);
  onAddress(address);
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
