import type { Server } from "@ingot/api";
import { macsOf, type StaticNetwork } from "@ingot/lifecycle";
import { type AddressPlan, agentNetwork, takesReservation } from "@ingot/subnet";
import type { Ledger } from "../dhcp/ledger.ts";

/** Why the Server cannot be `told` its reserved address yet. It never asks DHCP, which would have made it wait. */
export function reservationObstacle(
  server: Server | undefined,
  told: StaticNetwork | undefined,
  { plan, ledger, now }: { plan: AddressPlan; ledger: Ledger; now: number },
): string | undefined {
  const reserved = server && takesReservation(server) ? agentNetwork(server, plan) : undefined;
  if (!server || !reserved?.address || reserved.address !== told?.address) return undefined;
  const [address = ""] = reserved.address.split("/");
  const holding = ledger.at(address);
  if (!holding || holding.freeAt <= now) return undefined;

  const spec = holding.record?.spec;
  const taken = `This machine's reserved address ${address}`;
  if (holding.mac) {
    if ([reserved.mac, ...macsOf(server)].includes(holding.mac)) return undefined;
    return (
      `${taken} is still leased to ${holding.mac}, which is refused at its next renewal. ` +
      "If that machine is gone, delete the SubnetAddress of that name, and wait one lease time."
    );
  }
  if (spec?.use !== "Claim") return `${taken} was found in use. Find what has it, and delete its SubnetAddress.`;
  if (spec.server === server.metadata.name) return undefined;
  return `${taken} is still held by ${spec.owner ?? "a claim"}. Release that, or reserve another address.`;
}
