import { writeFile } from "node:fs/promises";
import { has } from "../hardware/sysfs.ts";
import { ipOrWarn, keepAddress, type Log } from "./addressing.ts";
import { ip, modprobe } from "./programs.ts";
import type { NetworkSettings } from "./settings.ts";

/** One port, on its way to having an address. */
export interface Link {
  /** Resolves at the first address. */
  addressed: Promise<undefined>;
  /** Rejects if the address is no longer being kept. */
  failure: Promise<never>;
  /** Takes the address and any VLAN off the port. */
  close(): Promise<void>;
}

/** Switching IPv6 off drops its addresses and routes, and switching it on asks the routers anew. */
async function setIpv6(device: string, state: "on" | "off"): Promise<void> {
  const setting = `/proc/sys/net/ipv6/conf/${device}/disable_ipv6`;
  // It is missing with ipv6.disable=1, and with an MTU below 1280.
  if (has(setting)) await writeFile(setting, state === "on" ? "0" : "1");
}

/**
 * Leaves the port up, but silent: with no address, and not answering ARP for that of another port. It stays up because
 * a switch may take a minute to forward again.
 */
export async function clearPort(port: string): Promise<void> {
  await setIpv6(port, "off");
  await ip("-f", "inet", "addr", "flush", "dev", port);
  await ip("link", "set", "dev", port, "arp", "off");
  await ip("link", "set", "dev", port, "up");
}

async function removeVlan(device: string): Promise<void> {
  if (has("/sys/class/net", device)) await ip("link", "delete", device);
}

/** Takes a port that has been cleared. */
export async function openLink(port: string, { vlan, mtu, addressing }: NetworkSettings, log: Log): Promise<Link> {
  const device = vlan === undefined ? port : `vlan${vlan}`;
  // A VLAN takes the flags and the MTU that its port has when it is made.
  await ip("link", "set", "dev", port, "arp", "on");
  if (mtu !== undefined) await ipOrWarn(["link", "set", "dev", port, "mtu", String(mtu)], log);
  if (vlan !== undefined) {
    await modprobe(["8021q"]);
    // An earlier run of the agent may have left it.
    await removeVlan(device);
    await ip("link", "add", "link", port, "name", device, "type", "vlan", "id", String(vlan));
    await ip("link", "set", "dev", device, "up");
  }
  await setIpv6(device, "on");

  const closing = new AbortController();
  const addressed = Promise.withResolvers<undefined>();
  const failure = Promise.withResolvers<never>();
  const onAddress = (cidr: string): void => {
    log(`${device} has the address ${cidr}`);
    addressed.resolve(undefined);
  };
  const keeping = keepAddress(addressing, { device, log, onAddress, signal: closing.signal }).catch(failure.reject);
  return {
    addressed: Promise.race([addressed.promise, failure.promise]),
    failure: failure.promise,
    async close() {
      closing.abort();
      await keeping;
      await (vlan === undefined ? clearPort(port) : removeVlan(device));
    },
  };
}
