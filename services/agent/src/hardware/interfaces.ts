import { join } from "node:path";
import type { HostInterface } from "@ingot/agent-core";
import { attribute, driverOf, entries, has, isOnUsb } from "./sysfs.ts";

const ARPHRD_ETHER = "1";
const NET_ADDR_RANDOM = "1";
const FLAG_BITS = { up: 0x1, broadcast: 0x2, pointtopoint: 0x10, multicast: 0x1000 };

/** What os.networkInterfaces() gives. It leaves out interfaces that are down, so it cannot be the list itself. */
type Addresses = Partial<Record<string, { cidr: string | null }[]>>;

/** Every Ethernet port, up or down, in the kernel's order. */
export function listInterfaces(sys: string, addresses: Addresses): HostInterface[] {
  return entries(sys, "class/net")
    .map((name) => ({ name, port: join(sys, "class/net", name) }))
    .filter(({ port }) => attribute(port, "type") === ARPHRD_ETHER && has(port, "device"))
    .map(({ name, port }) => ({
      index: Number(attribute(port, "ifindex")),
      name,
      mac: attribute(port, "address"),
      mtu: Number(attribute(port, "mtu")),
      flags: flagNames(Number(attribute(port, "flags"))),
      addresses: [name, ...vlansOn(port)].flatMap((each) => addresses[each] ?? []).flatMap(({ cidr }) => cidr ?? []),
      randomMac: attribute(port, "addr_assign_type") === NET_ADDR_RANDOM,
      usb: isOnUsb(sys, port),
      // Some drivers go on giving a speed without a link, and -1 stands for unknown.
      speedMbps: attribute(port, "carrier") === "1" ? Math.max(Number(attribute(port, "speed")), 0) : 0,
      driver: driverOf(port, "device"),
    }))
    .sort((a, b) => a.index - b.index);
}

/** A VLAN is no port, so its addresses count as those of the port that carries it. */
function vlansOn(port: string): string[] {
  return entries(port).flatMap((entry) => /^upper_(.+)$/.exec(entry)?.[1] ?? []);
}

function flagNames(flags: number): string[] {
  return Object.entries(FLAG_BITS).flatMap(([name, bit]) => (flags & bit ? [name] : []));
}
