import { type Server, subnets } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { parseMac } from "@ingot/lifecycle";
import type { BootInterface } from "@ingot/machine-config";
import { AddressPlan, systemNetwork, takesReservation } from "@ingot/subnet";

/** MAC[.VLAN] */
export function parseNic(nic = ""): { mac: string | undefined; vlan: number | undefined } {
  const [, mac = "", tag] = /^([\da-f-]{17})(?:\.([1-9]\d{0,3}))?$/.exec(nic) ?? [];
  return { mac: parseMac(mac), vlan: Number(tag) <= 4094 ? Number(tag) : undefined };
}

/** What the machine's kernel arguments say of its network, if DHCP alone does not give it one. */
export async function bootInterfaceOf(
  kube: Client,
  server: Server,
  nic: string | undefined,
  signal: AbortSignal,
): Promise<BootInterface | undefined> {
  const plan = new AddressPlan(takesReservation(server) ? await kube.list(subnets, { signal }) : []);
  const booted = parseNic(nic);
  const known = systemNetwork(server, plan, booted.mac);
  const [mac, vlan] = [known.mac ?? booted.mac, known.vlan ?? booted.vlan];
  return mac && (known.address ?? vlan) ? { ...known, mac, vlan } : undefined;
}
