import { type Server, subnets } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { parseMac } from "@ingot/lifecycle";
import type { BootInterface } from "@ingot/machine-config";
import { AddressPlan, systemNetwork, takesReservation } from "@ingot/subnet";

/** What the machine's kernel arguments say of its network, if DHCP alone does not give it one. */
export async function bootInterfaceOf(
  kube: Client,
  server: Server,
  nic: string | undefined,
  signal: AbortSignal,
): Promise<BootInterface | undefined> {
  const plan = new AddressPlan(takesReservation(server) ? await kube.list(subnets, { signal }) : []);
  const [, bootedMac, tag] = /^([\da-f-]{17})(?:\.([1-9]\d{0,3}))?$/.exec(nic ?? "") ?? [];
  const known = systemNetwork(server, plan, bootedMac);
  const mac = known.mac ?? parseMac(bootedMac ?? "");
  const vlan = known.vlan ?? (Number(tag) <= 4094 ? Number(tag) : undefined);
  return mac && (known.address ?? vlan) ? { ...known, mac, vlan } : undefined;
}
