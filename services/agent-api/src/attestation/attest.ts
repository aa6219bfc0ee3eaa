import { Code, ConnectError } from "@connectrpc/connect";
import type { SealedBoot } from "@ingot/fleet";
import { attestationTerms, needsAttestation, verifiersOf } from "@ingot/lifecycle";
import { unseal } from "@ingot/pki/sealed";
import { type AttestRequest, InventorySchema, Step } from "@ingot/proto";
import type { Context } from "../context.ts";
import { requireOwnInventory, storeInventory } from "../inventory.ts";
import * as requests from "../requests.ts";
import { type Session, sessionToken, withMachine, withUnprovenMachine } from "../session.ts";
import { refuseIfObserving } from "../wipes.ts";
import { verifyProof } from "./proofs.ts";

/** Takes the inventory that Register would not, and gives a session that has met the machine's terms. */
export async function attest(
  context: Context,
  session: Session,
  request: AttestRequest,
): Promise<{ sessionToken: string }> {
  const spendNonce = await verifyProof(context, session, "Attest", request);
  const inventory = requests.checked("request", requests.inventory, requests.decoded(InventorySchema, request.request));
  return withUnprovenMachine(context, session, async (machine) => {
    requireOwnInventory(machine.server, inventory);
    await storeInventory(context, machine, inventory, spendNonce(machine));
    context.timeline.publish({
      server: session.server,
      step: Step.ATTESTED,
      detail: `By ${verifiersOf(machine).join(" and ")}.`,
    });
    return { sessionToken: sessionToken(context, machine.server, session.allocation, attestationTerms(machine)) };
  });
}

export function openBoot(context: Context, session: Session, sealed: Uint8Array): Promise<SealedBoot["boot"]> {
  return withMachine(context, session, (machine) => {
    refuseIfObserving(context);
    const content = unseal(context.keys.current().ring, "boot", sealed) as SealedBoot | undefined;
    if (needsAttestation(machine) && content?.server === session.server && content.allocation === session.allocation) {
      const { server, allocation } = content;
      context.timeline.publish({ server, allocation, step: Step.BOOTING_ENVIRONMENT, detail: "Attested, for kexec" });
      return Promise.resolve(content.boot);
    }
    throw new ConnectError(
      "That was not sealed for this machine as it is now. Ask /kexec again.",
      Code.FailedPrecondition,
    );
  });
}
