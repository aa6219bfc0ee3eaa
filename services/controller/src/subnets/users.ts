import type { Server, ServerBinding, SubnetAddress } from "@ingot/api";
import { allocationOf, ownerKindOf, ownerOf, recordsOf, type Machine, withoutPrefix } from "@ingot/lifecycle";

/** A machine that has an address, or is about to get it. */
export interface User {
  server: string;
  /** Without a prefix length. */
  address: string;
  /** The lock that it is due. There is none for an address that someone wrote into spec.boot. */
  lock?: SubnetAddress["spec"];
}

/** What a Server's binding, holder record and spec say that it has. */
export function usersOn(name: string, server: Server | undefined, binding: ServerBinding | undefined): User[] {
  const { holder } = server ? recordsOf(server) : {};
  const claims = [
    binding && {
      network: binding.spec.network,
      allocation: allocationOf(binding),
      owner: `${ownerKindOf(binding)}/${ownerOf(binding)}`,
    },
    holder && { ...holder, owner: `${holder.kind ?? "ServerClaim"}/${holder.owner}` },
  ];
  const claimed = claims.flatMap((claim): User | [] => {
    if (!claim?.network) return [];
    const { network, allocation, owner } = claim;
    const lock = { subnet: network.subnet, use: "Claim" as const, owner, allocation, server: name };
    return { server: name, address: withoutPrefix(network.address), lock };
  });
  const own = server?.spec.boot?.address;
  return own ? [...claimed, { server: name, address: withoutPrefix(own) }] : claimed;
}

/**
 * Whether the machine is known to have been wiped since this allocation, or never to have started for it. That no
 * record names the allocation is not enough: the Server may have been deleted, or have come back from Git.
 */
export function hasLeft(machine: Machine | undefined, allocation: string | undefined): boolean {
  if (!machine || (machine.binding && allocationOf(machine.binding) === allocation)) return false;
  const { clean, holder } = recordsOf(machine.server);
  if (!holder) return clean !== undefined;
  // These were given to their owners as they ran.
  const wasWipedFor = !holder.adopted && !holder.tokenless && holder.replaces === undefined;
  return holder.allocation !== allocation && wasWipedFor;
}
