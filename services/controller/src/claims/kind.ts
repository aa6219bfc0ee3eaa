import type { AttestationPolicy, Kind, ObjectReference } from "@ingot/api";
import type { Cache } from "@ingot/kube";
import type { Claimant, Machine } from "@ingot/lifecycle";

/** Why a claim has no server. */
export interface Obstacle {
  reason: string;
  message: string;
  /** Set if no watch tells of the obstacle's end. */
  recheckMs?: number;
}

/** All that the allocator does differently for a ServerClaim and a MetalMachine. */
export interface ClaimKind<T extends Claimant> {
  kind: Kind<T>;
  finalizer: string;
  cache: Pick<Cache<T, "server">, "get" | "values" | "byIndex" | "onChange">;
  /** Whether the claim is to be left alone. If so, its status says that by the time this returns. */
  pause(claim: T): Promise<boolean>;
  /** What it needs before a server is tied up for it. */
  whyNotReady(claim: T): Promise<Obstacle | undefined>;
  /** Reports that it has no server. */
  waits(claim: T, obstacle: Obstacle): Promise<void>;
  /** Reports on its server. Called with that server's lock. */
  holds(claim: T, machine: Machine): Promise<void>;
  /** Whether a claim that was deleted deliberately must keep its server for now. */
  holdsBack?(claim: T): boolean;
  /** This kind's own reasons why a deletion is no release, by uncached reads. */
  whyNotReleased?(claim: T): Promise<string | undefined>;
}

export function attestationOf({ spec }: Claimant): AttestationPolicy | undefined {
  return "attestation" in spec ? spec.attestation : undefined;
}

export function environmentRefOf({ spec }: Claimant): ObjectReference | undefined {
  return "environmentRef" in spec ? spec.environmentRef : undefined;
}
