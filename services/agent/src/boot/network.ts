import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { listInterfaces } from "../hardware/interfaces.ts";
import { type NetworkPlan, planLease } from "./lease.ts";
import { run } from "./programs.ts";

/** udhcpc calls this at each event. It only prints its environment, so no shell ever reads a lease. */
export const DHCP_SCRIPT = "/etc/udhcpc/report";
const WAIT_MS = 5 * 60_000;
const POLL_MS = 250;

type Log = (message: string) => void;

/** Resolves once the interface has a lease, which is renewed from then on. `failure` rejects if that stops. */
export async function joinNetwork(mac: string, log: Log): Promise<{ failure: Promise<never> }> {
  const device = await awaitInterface(mac);
  log(`Asking for an address on ${device} (${mac})`);
  await run("/bin/ip", ["link", "set", "dev", "lo", "up"]);
  await run("/bin/ip", ["link", "set", "dev", device, "up"]);

  const bound = Promise.withResolvers<undefined>();
  const failure = keepLease(device, log, () => bound.resolve(undefined));
  const timer = setTimeout(() => {
    bound.reject(new Error(`no DHCP server gave ${device} (${mac}) an address. Check its cable, VLAN and DHCP pool`));
  }, WAIT_MS);
  await Promise.race([bound.promise, failure]).finally(() => clearTimeout(timer));
  return { failure };
}

async function awaitInterface(mac: string): Promise<string> {
  const deadline = performance.now() + WAIT_MS;
  for (;;) {
    const interfaces = listInterfaces("/sys", {});
    const wanted = interfaces.find((candidate) => candidate.mac === mac);
    if (wanted) return wanted.name;
    if (performance.now() > deadline) {
      const found = interfaces.map((other) => other.mac).join(", ") || "none";
      throw new Error(`no interface has the MAC ${mac} (found: ${found}). Its driver or firmware may be missing`);
    }
    await sleep(POLL_MS);
  }
}

async function keepLease(device: string, log: Log, onBound: () => void): Promise<never> {
  const extraOptions = ["mtu", "search", "staticroutes"].flatMap((option) => ["-O", option]);
  // It never gives up: a switch port can take a minute to start forwarding.
  const args = ["-f", "-i", device, "-s", DHCP_SCRIPT, "-t", "10", "-T", "2", "-A", "3", ...extraOptions];
  const udhcpc = spawn("/bin/udhcpc", args, { stdio: ["ignore", "pipe", "ignore"] });

  let applied: string | undefined;
  for await (const lease of dhcpEvents(udhcpc.stdout)) {
    if (!["bound", "renew", "deconfig"].includes(lease.event ?? "")) continue;
    const plan = planLease(device, lease);
    if (JSON.stringify(plan ?? null) === applied) continue;
    applied = JSON.stringify(plan ?? null);
    await run("/bin/ip", ["-f", "inet", "addr", "flush", "dev", device]);
    if (!plan) continue;
    await apply(plan, log);
    log(`${device} has the address ${plan.address}`);
    onBound();
  }
  throw new Error("the DHCP client ended");
}

async function apply({ commands, hostname, resolvConf }: NetworkPlan, log: Log): Promise<void> {
  for (const command of commands) {
    // An MTU that the NIC cannot do, or one bad route, need not keep the machine off the network.
    await run("/bin/ip", command).catch((error: unknown) => log(`Warning: ${(error as Error).message}`));
  }
  if (hostname) await writeFile("/proc/sys/kernel/hostname", hostname);
  await writeFile("/etc/resolv.conf", resolvConf);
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
