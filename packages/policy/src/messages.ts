import type { Outcome } from "./outcome.ts";
import type { Verdict } from "./types.ts";

const maxCharacters = 500;
export const maxViolations = 10_000;

/** One line of bounded length, which a terminal shows as it is. */
export function tidy(message: string): string {
  const line = message
    .slice(0, 4 * maxCharacters)
    .replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, " ")
    .trim();
  return (line.length > maxCharacters ? `${line.slice(0, maxCharacters - 1)}…` : line).toWellFormed();
}

/** The messages are tidy already: the sandbox does that, so that they cost the caller nothing. */
export function bounded({ findings, fault }: Outcome): Verdict {
  const violations = findings.map(({ object, message }) => (object === undefined ? { message } : { object, message }));
  if (violations.length > maxViolations) {
    violations.splice(maxViolations - 1, Infinity, { message: "There are more violations than can be listed." });
  }
  return fault ? { violations, fault } : { violations };
}
