import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { listInterfaces } from "../hardware/interfaces.ts";
import { attribute } from "../hardware/sysfs.ts";
import { type Log, POLL_MS } from "./addressing.ts";
import { clearPort, type Link, openLink } from "./link.ts";
import { ip } from "./programs.ts";
import type { NetworkSettings } from "./settings.ts";

const WAIT_MS = 5 * 60_000;
/** How long a port gets to show that it is the right one. Each round gives it that much more. */
const TRIAL_MS = 5000;

const addressSources = {
  static: "the kernel arguments",
  dhcp: "a DHCP server",
  "router-advertisements": "a router's advertisements",
};

/** Resolves once the machine has an address, which is kept from then on. `failure` rejects if that stops. */
export async function joinNetwork(settings: NetworkSettings, log: Log): Promise<Pick<Link, "failure">> {
  await ip("link", "set", "dev", "lo", "up");
  const { mac, vlan, addressing } = settings;
  const source = `${addressSources[addressing.kind]}${vlan === undefined ? "" : `, on VLAN ${vlan}`}`;
  if (mac === undefined) {
    log(`Looking for the interface that reaches agent-api, with an address from ${source}`);
    return searchPorts(settings, log);
  }

  const port = await awaitInterface(mac);
  log(`Getting ${port} (${mac}) an address from ${source}`);
  await clearPort(port);
  const link = await openLink(port, settings, log);
  if (await isAddressed(link, AbortSignal.timeout(WAIT_MS))) return link;
  throw new Error(`${port} (${mac}) got no address from ${source}. Check its cable and VLAN, or set spec.boot.address`);
}

function isAddressed({ addressed }: Link, patience: AbortSignal): Promise<boolean> {
  return Promise.race([addressed.then(() => true), once(patience, "abort").then(() => false)]);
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

/** Tries one port at a time, so that a static address is never on two, and no wrong port's route is in the way. */
async function searchPorts(settings: NetworkSettings, log: Log): Promise<Link> {
  const deadline = performance.now() + WAIT_MS;
  const trials = new Map<string, number>();
  while (performance.now() < deadline) {
    // Neither kind identifies a machine, and a USB interface is as a rule the BMC's own link.
    const ports = listInterfaces("/sys", {}).filter(({ usb, randomMac }) => !usb && !randomMac);
    for (const { name } of ports.filter((port) => !trials.has(port.name))) {
      trials.set(name, 0);
      await clearPort(name).catch((error: unknown) => log(`Warning: ${(error as Error).message}`));
    }
    for (const { name, mac } of ports) {
      if (attribute("/sys/class/net", name, "carrier") !== "1") continue;
      const trial = (trials.get(name) ?? 0) + 1;
      trials.set(name, trial);
      log(`Trying ${name} (${mac})`);
      const link = await openLink(name, settings, log);
      const patience = AbortSignal.timeout(trial * TRIAL_MS);
      if ((await isAddressed(link, patience)) && (await reaches(settings.api, patience))) return link;
      await link.close();
    }
    await sleep(POLL_MS);
  }
  const tried = [...trials].flatMap(([name, count]) => (count > 0 ? [name] : [])).join(", ") || "none has a link";
  throw new Error(`no interface reaches agent-api (tried: ${tried}). Check the cables, and the Server's spec.boot`);
}

async function reaches(api: NetworkSettings["api"], patience: AbortSignal): Promise<boolean> {
  while (!patience.aborted) {
    const socket = connect(api);
    try {
      await once(socket, "connect", { signal: patience });
      return true;
    } catch {
      // The switch may not be forwarding yet, or agent-api may be restarting.
    } finally {
      socket.destroy();
    }
    await sleep(POLL_MS);
  }
  return false;
}
