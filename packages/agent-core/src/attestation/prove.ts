import { type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { type ProvenMethod, requestDigest, signWith } from "@ingot/pki/proof";
import { InventorySchema, type ProofSchema, type Prove } from "@ingot/proto";
import type { Agent } from "../agent.ts";
import { takeInventory } from "../inventory.ts";
import { messageOf } from "../text.ts";
import { answerCallbacks } from "./callback.ts";

/** A proof of one request. It must be kept until the call has been answered, since agent-api may call back. */
export async function prove(
  { host, args, session, credentials, verifiers, log }: Agent,
  method: ProvenMethod,
  request: Uint8Array,
  signal: AbortSignal,
): Promise<Disposable & { proof: MessageInitShape<typeof ProofSchema> }> {
  // The slow steps come before the nonce, whose time runs.
  const attester = verifiers.includes("tpm") ? await credentials.attester() : undefined;
  const key = verifiers.includes("machineKey") ? await credentials.machineKey() : undefined;
  const { nonce, tpm: challenge } = await session.call(
    (client, options) => client.getChallenge({ tpm: attester?.identity }, options),
    signal,
  );
  const digest = requestDigest(method, nonce, request);
  // A proof without it is refused, which puts the fault on the Server.
  const tpm =
    challenge &&
    (await attester?.answer(challenge, digest).catch((error: unknown) => {
      log(`The TPM failed: ${messageOf(error)}`);
      return undefined;
    }));
  const callbacks = key && (await answerCallbacks(key, digest, host.sourceAddress?.(args.api.hostname)));
  const machineKey = key && { digest, signature: signWith(key, digest), callbackPort: callbacks?.port };
  return { proof: { nonce, tpm, machineKey }, [Symbol.dispose]: () => callbacks?.[Symbol.dispose]() };
}

export async function attest(agent: Agent, { verifiers }: Prove, signal: AbortSignal): Promise<void> {
  agent.verifiers = verifiers;
  const request = toBinary(InventorySchema, (await takeInventory(agent, signal)).inventory);
  using proven = await prove(agent, "Attest", request, signal);
  const { proof } = proven;
  const { sessionToken } = await agent.session.call(
    (client, options) => client.attest({ request, proof }, options),
    signal,
  );
  agent.log(`Attested by ${verifiers.join(" and ")}`);
  agent.session.adopt(sessionToken);
}
