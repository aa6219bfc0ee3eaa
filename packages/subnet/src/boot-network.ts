import type { ClaimedNetwork, Server } from "@ingot/api";
import { macsOf, parseMac, recordsOf, type StaticNetwork } from "@ingot/lifecycle";
import type { AddressPlan, Layout } from "./plan.ts";

/** All that a machine needs to use this address of the Subnet. */
export function networkAt({ name, spec, network }: Layout, address: string): ClaimedNetwork {
  const { router, dns, ntp, mtu } = spec;
  return { subnet: name, address: `${address}/${network.prefix}`, router, dns, ntp, mtu };
}

/** Whether the Server may have an address that only the Subnets can tell. It would never ask DHCP for it. */
export function takesReservation({ spec: { boot } }: Server): boolean {
  return boot?.method === "virtualMedia" && !boot.address;
}

function reservedFor(macs: string[], plan: AddressPlan): StaticNetwork | undefined {
  for (const mac of macs) {
    for (const layout of plan.inUse.values()) {
      const reservation = layout.reservations.get(mac);
      if (reservation) return { ...networkAt(layout, reservation.address), mac, hostname: reservation.hostname };
    }
  }
  return undefined;
}

/** The interface on which the agent last had an address, else the first. */
export function likeliestMac(server: Server): string | undefined {
  const addressed = server.spec.hardware?.network?.interfaces?.find(({ addresses = [] }) =>
    addresses.some((address) => !/^(fe80:|127\.|::1\/)/.test(address)),
  );
  return parseMac(addressed?.mac ?? "") ?? macsOf(server)[0];
}

/** What the agent is told. It is empty for a Server that leaves everything to DHCP. */
export function agentNetwork(server: Server, plan: AddressPlan): StaticNetwork {
  const { vlan, address, router, dns, ...boot } = server.spec.boot ?? {};
  const mac = parseMac(boot.mac ?? "");
  const reserved = takesReservation(server) ? reservedFor(mac ? [mac] : macsOf(server), plan) : undefined;
  return { mac, vlan, ...(address ? { address, router, dns } : reserved) };
}

/** What the holder's system is told: the claim's address beats the Server's. `bootedMac` is the interface that asked. */
export function systemNetwork(server: Server, plan: AddressPlan, bootedMac?: string): StaticNetwork {
  const own = agentNetwork(server, plan);
  const claimed = recordsOf(server).holder?.network;
  const network = claimed ? { ...claimed, vlan: own.vlan } : own;
  if (!network.address && !network.vlan) return own;
  return { ...network, mac: own.mac ?? parseMac(bootedMac ?? "") ?? likeliestMac(server) };
}
