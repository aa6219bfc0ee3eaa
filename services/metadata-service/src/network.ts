import { type Server, subnets } from "@ingot/api";
import type { Client } from "@ingot/kube";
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
  const { mac, ...network } = systemNetwork(server, plan, nic);
  return mac && (network.address ?? network.vlan) ? { mac, ...network } : undefined;
}
