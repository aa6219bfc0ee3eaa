import { hash } from "node:crypto";

/**
 * Rendezvous hashing: a key goes to the member that scores highest with it, so a member that joins or leaves moves
 * only its own keys. Replicas of different versions must agree, so the score can never change.
 */
export function ownerOf(key: string, members: readonly string[]): string | undefined {
  let best: { member: string; score: string } | undefined;
  for (const member of members) {
    const score = hash("sha256", `${member} ${key}`);
    if (!best || score > best.score) best = { member, score };
  }
  return best?.member;
}
