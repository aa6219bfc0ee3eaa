// What a machine must prove, and what is on record of its tries.
import { isDeepStrictEqual } from "node:util";
import type { AttestationPolicy, Server, ServerClass, VerifierName } from "@ingot/api";
import { judge, selectorFault } from "./class-match.ts";
import { codeOf } from "./code.ts";
import { periodOf } from "./power.ts";
import { recordsOf, type RecordChange, type Records } from "./records.ts";
import type { Machine } from "./situation.ts";

/** Why a request in a machine's name is turned down. The message has the remedy, and no secret. */
export interface Denial {
  reason: string;
  message: string;
  /** It is about the machine's place in a cluster, so the next good proof does not settle it. */
  isOfNode?: boolean;
}

const demanding = (policies: (AttestationPolicy | undefined)[]): AttestationPolicy[] =>
  policies
    .filter((policy): policy is AttestationPolicy => policy !== undefined && policy.verifier !== "bootToken")
    .filter((policy, at, all) => all.findIndex((other) => isDeepStrictEqual(policy, other)) === at);

/** They guard the wipe of the owner's data too. An operator's own request for a wipe is the way out if they cannot be met. */
function ownersPolicies({ server, binding }: Machine): AttestationPolicy[] {
  if (binding) return demanding(binding.spec.attestation ?? []);
  const { attestation, holder, wipe } = recordsOf(server);
  return holder && wipe?.cause !== "Requested" ? (attestation?.owners ?? []) : [];
}

/** Those of its classes and its owner. Every one must be met. */
export function policiesOf(machine: Machine): AttestationPolicy[] {
  return demanding([...(recordsOf(machine.server).attestation?.policies ?? []), ...ownersPolicies(machine)]);
}

export const needsAttestation = (machine: Machine): boolean => policiesOf(machine).length > 0;

export function verifiersOf(machine: Machine): VerifierName[] {
  const asked = [...new Set(policiesOf(machine).map(({ verifier }) => verifier))];
  return asked.length > 0 ? asked : ["bootToken"];
}

/** What a token must say that its bearer has met. It changes with the policies and the keys. Undefined if none need to. */
export function attestationTerms(machine: Machine): string | undefined {
  const policies = policiesOf(machine).map(({ verifier, vendorCAs, pcrs }) =>
    JSON.stringify([verifier, vendorCAs, pcrs]),
  );
  const { endorsementKey, machineKey, callbackAddress } = machine.server.spec.identity ?? {};
  const terms = [policies.toSorted(), endorsementKey, machineKey, callbackAddress];
  return policies.length > 0 ? codeOf("a", JSON.stringify(terms)) : undefined;
}

export function isAttested(machine: Machine, met: string | undefined): boolean {
  const terms = attestationTerms(machine);
  return terms === undefined || terms === met;
}

/** Brings the record of policies up to date. A class whose expression fails counts as matching. */
export function recordPolicies(
  machine: Machine,
  classes: readonly ServerClass[] | undefined,
): RecordChange | undefined {
  const { server, binding } = machine;
  if (!classes || !server.spec.accepted) return undefined;
  const applies = (each: ServerClass): boolean =>
    binding?.spec.serverClassRef?.name === each.metadata.name ||
    (!selectorFault(each) && judge(server, each) !== false);
  const asking = classes.filter((each) => each.spec.attestation && applies(each));
  const policies = demanding(
    asking.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name)).map(({ spec }) => spec.attestation),
  );
  const { attestation, holder, proof } = recordsOf(server);
  // An owner's policy that the machine has never met would only keep it from being wiped.
  const isSettled = !binding || (holder !== undefined && isAttested(machine, proof?.terms));
  const owners = isSettled ? ownersPolicies(machine) : (attestation?.owners ?? []);
  if (isDeepStrictEqual([policies, owners], [attestation?.policies ?? [], attestation?.owners ?? []])) return undefined;
  return { attestation: policies.length + owners.length > 0 ? { policies, owners } : null };
}

/** Why the Server could not meet these policies, whatever its machine does. */
export function whyNotEnrolled(
  { metadata, spec }: Server,
  policies: (AttestationPolicy | undefined)[],
): string | undefined {
  const fields = demanding(policies).map(({ verifier }) => (verifier === "tpm" ? "endorsementKey" : "machineKey"));
  const missing = fields.find((field) => !spec.identity?.[field]);
  return missing && `Server ${metadata.name} has no spec.identity.${missing}, so it cannot be attested. Enroll it.`;
}

/** A challenge names this, and is void once it has changed. */
export const lastNonceOf = (server: Server): string => recordsOf(server).proof?.nonce ?? "";

export function recordProof(machine: Machine, nonce: string, now: Date): RecordChange {
  return {
    proof: { server: machine.server.metadata.uid, nonce, time: now.toISOString(), terms: attestationTerms(machine) },
  };
}

/** The last refusal, unless that has succeeded since, or the machine has moved on to another wipe or owner. */
export function standingDenial(server: Server): Records["denial"] {
  const { denial } = recordsOf(server);
  const isAnswered = denial?.after !== undefined && denial.after !== lastNonceOf(server);
  return denial?.period === periodOf(server) && !isAnswered ? denial : undefined;
}

/** For a join that has succeeded. The refusal stays on record, as the last. */
export function settleDenial(server: Server): RecordChange {
  const standing = standingDenial(server);
  return standing ? { denial: { ...standing, period: undefined } } : {};
}

/** Empty for a repeat. */
export function recordDenial(server: Server, { reason, message, isOfNode }: Denial, now: Date): RecordChange {
  const standing = standingDenial(server);
  if (standing?.reason === reason && standing.message === message) return {};
  return {
    denial: {
      reason,
      message,
      time: now.toISOString(),
      after: isOfNode ? undefined : lastNonceOf(server),
      period: periodOf(server),
    },
  };
}
