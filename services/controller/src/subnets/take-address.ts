import { type ClaimedNetwork, subnetAddresses } from "@ingot/api";
import { ApiError } from "@ingot/kube";
import { type Choice, type Claimant, claimKey } from "@ingot/lifecycle";
import { networkAt } from "@ingot/subnet";
import type { Obstacle } from "../claims/kind.ts";
import type { Context } from "../context.ts";

/** Looking again reads only caches. */
const recheckMs = 2000;

/** Why the claim cannot have the address that it asks for. */
export function whyNoAddress({ networks, ledger }: Context, { spec }: Claimant): Obstacle | undefined {
  const name = spec.subnetRef?.name;
  if (!name) return undefined;
  const wait = (reason: string, message: string): Obstacle => ({ reason, message, recheckMs });
  const layout = networks.plan.inUse.get(name);
  if (!layout) {
    const [fault] = networks.plan.faults.get(name) ?? [];
    return fault
      ? wait("SubnetNotReady", `Subnet ${name} is not in use. ${fault}`)
      : wait("SubnetNotFound", `There is no Subnet ${name}. "kubectl get subnets" lists them.`);
  }
  if (layout.staticPools.length === 0) {
    return wait("SubnetFull", `Subnet ${name} has no addresses for claims. Give it spec.staticPools.`);
  }
  const full = `Subnet ${name} has no static address left. Widen its spec.staticPools, or release a server that has one.`;
  return ledger.isFull(layout) ? wait("SubnetFull", full) : undefined;
}

/**
 * Locks an address for an allocation that is about to be bound. Call it with that server's lock, which keeps the
 * address from being freed meanwhile. If the binding is then not made, it is freed.
 */
export async function takeAddress(
  { kube, networks, ledger }: Context,
  claim: Claimant,
  { server, allocation }: Choice,
): Promise<ClaimedNetwork | undefined> {
  const subnet = claim.spec.subnetRef?.name;
  if (!subnet) return undefined;
  const layout = networks.plan.inUse.get(subnet);
  const address = layout && ledger.nextFree(layout);
  // As with any lost race, the claim is looked at again, and then says why it waits.
  if (!address) throw new ApiError(409, "Conflict", `Subnet ${subnet} has no address left.`);
  await kube.create(subnetAddresses, {
    metadata: { name: address },
    spec: { subnet, use: "Claim", owner: `${claim.kind}/${claimKey(claim)}`, allocation, server },
  });
  return networkAt(layout, address);
}
