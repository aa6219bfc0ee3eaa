import type { MessageInitShape } from "@bufbuild/protobuf";
import type { AttestationPolicy, Server } from "@ingot/api";
import type { GetChallengeRequest, GetChallengeResponseSchema, Proof } from "@ingot/proto";
import type { Context } from "../context.ts";
import { Denied } from "./denied.ts";

export interface Subject {
  context: Pick<Context, "kube" | "flags">;
  server: Server;
  /** Those that name this verifier. All must hold. */
  policies: AttestationPolicy[];
}

/** What a verifier needs again when the proof comes, which may be to another replica. It is sealed into the nonce. */
export type Memo = Partial<Record<string, string>>;

/** One way for a machine to prove who it is. Both steps reject with Denied. The nonce's own checks are not theirs. */
export interface Verifier {
  challenge(
    subject: Subject,
    request: GetChallengeRequest,
  ): Promise<{ ask?: MessageInitShape<typeof GetChallengeResponseSchema>; memo?: Memo }>;
  /** `digest` covers the nonce and the request. */
  verify(subject: Subject, proof: Proof, digest: Buffer, memo: Memo): Promise<void>;
}

export function requireDigest(vouchedFor: Uint8Array, digest: Buffer): void {
  if (digest.equals(vouchedFor)) return;
  throw new Denied("RequestAltered", "The evidence is genuine, but for another request or nonce than it came with.");
}
