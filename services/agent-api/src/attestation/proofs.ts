import { randomUUID } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { VerifierName } from "@ingot/api";
import {
  attestationTerms,
  lastNonceOf,
  type Machine,
  policiesOf,
  type RecordChange,
  recordProof,
  verifiersOf,
} from "@ingot/lifecycle";
import { type ProvenMethod, requestDigest } from "@ingot/pki/proof";
import { seal, unseal } from "@ingot/pki/sealed";
import type { GetChallengeRequest, GetChallengeResponseSchema, Proof } from "@ingot/proto";
import type { Context } from "../context.ts";
import { invalid } from "../requests.ts";
import { type Session, withUnprovenMachine } from "../session.ts";
import { Denied } from "./denied.ts";
import type { Memo, Subject, Verifier } from "./verifier.ts";
import { bootToken } from "./verifiers/boot-token.ts";
import { machineKey } from "./verifiers/machine-key.ts";
import { tpm } from "./verifiers/tpm.ts";

const verifiers: Record<VerifierName, Verifier> = { tpm, machineKey, bootToken };

const maxProvenBytes = 256 * 1024;

/** Sealed, this is the nonce. No replica remembers one: the Server's record of the last proof is what uses it up. */
interface Challenge {
  id: string;
  uid: string;
  terms: string | undefined;
  follows: string;
  expiresAt: number;
  memos: Partial<Record<VerifierName, Memo>>;
}

function subjectOf(context: Context, machine: Machine, name: VerifierName): Subject {
  return { context, server: machine.server, policies: policiesOf(machine).filter(({ verifier }) => verifier === name) };
}

const read = (context: Context, session: Session): Promise<Machine> =>
  withUnprovenMachine(context, session, (machine) => Promise.resolve(machine));

export async function getChallenge(
  context: Context,
  session: Session,
  request: GetChallengeRequest,
): Promise<MessageInitShape<typeof GetChallengeResponseSchema>> {
  const machine = await read(context, session);
  const challenge: Challenge = {
    id: randomUUID(),
    uid: session.uid,
    terms: attestationTerms(machine),
    follows: lastNonceOf(machine.server),
    expiresAt: Date.now() + context.flags.challengeLifetime,
    memos: {},
  };
  const asked = {};
  for (const name of verifiersOf(machine)) {
    const { ask, memo } = await verifiers[name].challenge(subjectOf(context, machine, name), request);
    Object.assign(asked, ask);
    challenge.memos[name] = memo;
  }
  return { ...asked, nonce: seal(context.keys.current().ring, "challenge", challenge) };
}

function requireUnused(machine: Machine, { follows, terms }: Challenge): void {
  if (follows !== lastNonceOf(machine.server)) {
    throw new Denied("Replayed", "The nonce has been used, or a later proof has been accepted.");
  }
  if (terms !== attestationTerms(machine))
    throw new Denied("PolicyChanged", "The policy has changed since the nonce was given.");
}

/** Called on the read that the write is conditional on, it gives the change that uses the nonce up. */
export type SpendNonce = (machine: Machine) => RecordChange;

/** Rejects with Denied unless the proof meets the machine's policies. It holds no turn while a machine is called back. */
export async function verifyProof(
  context: Context,
  session: Session,
  method: ProvenMethod,
  { request, proof }: { request: Uint8Array; proof?: Proof | undefined },
): Promise<SpendNonce> {
  if (!proof) throw invalid("proof is missing.");
  if (request.length > maxProvenBytes) throw invalid(`request: is longer than ${maxProvenBytes} bytes.`);
  const challenge = unseal(context.keys.current().ring, "challenge", proof.nonce) as Challenge | undefined;
  if (challenge?.uid !== session.uid)
    throw new Denied("NonceInvalid", "The nonce is not one that this Server was given.");
  if (Date.now() >= challenge.expiresAt) {
    throw new Denied(
      "Expired",
      "The nonce has expired. If the TPM is that slow, raise agent-api's --challenge-lifetime.",
    );
  }
  const machine = await read(context, session);
  requireUnused(machine, challenge);
  const digest = requestDigest(method, proof.nonce, request);
  for (const name of verifiersOf(machine)) {
    await verifiers[name].verify(subjectOf(context, machine, name), proof, digest, challenge.memos[name] ?? {});
  }
  return (fresh) => {
    requireUnused(fresh, challenge);
    return recordProof(fresh, challenge.id, new Date());
  };
}
