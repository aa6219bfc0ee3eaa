import { createHash } from "node:crypto";

/** A word for an operator to quote. It starts with a letter, or YAML would take some codes for numbers. */
export function codeOf(letter: string, seed: string): string {
  return letter + createHash("sha256").update(seed).digest("hex").slice(0, 11);
}
