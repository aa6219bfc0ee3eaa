import type { Manifest } from "@ingot/policy";

/** Shorter texts, such as "on" and "80", are everywhere, and hiding them would show where they are. */
const shortest = 4;
const mask = "[hidden]";

function leavesOf(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

/** Every text and number in it, in the forms in which a message or a chart is likely to repeat them. */
export function secretsIn(value: unknown): string[] {
  const forms = leavesOf(value)
    .filter((text) => text.length >= shortest)
    .flatMap((text) => [
      ...[text, JSON.stringify(text).slice(1, -1), Buffer.from(text).toString("base64")],
      ...text.split("\n").map((line) => line.trim()),
    ]);
  return [...new Set(forms)].filter((text) => text.length >= shortest);
}

/** All but what names the objects, without which no message would be of use. */
export function secretsOfObjects(objects: readonly Manifest[]): string[] {
  const names = new Set(
    objects.flatMap(({ apiVersion, kind, metadata }) => [apiVersion, kind, metadata.name, metadata.namespace]),
  );
  return secretsIn(objects).filter((text) => !names.has(text));
}

/** The same shape, with other texts and numbers. */
export const masked = <T>(value: T): T =>
  JSON.parse(
    JSON.stringify(value, (_, each: unknown) =>
      typeof each === "number" ? 1 : typeof each === "string" && each ? "hidden" : each,
    ),
  ) as T;

/** A bundle can have thousands of secrets and thousands of violations, so they are found by their first characters. */
const byStart = new WeakMap<readonly string[], Map<string, string[]>>();

export function redact(message: string, secrets: readonly string[]): string {
  if (secrets.length === 0) return message;
  const index = byStart.get(secrets) ?? Map.groupBy(secrets, (secret) => secret.slice(0, shortest));
  byStart.set(secrets, index);
  // A message may have been cut short in the middle of one.
  const uncut = message.replace(/(…|\.\.\.)\.?$/, "");
  const hidden = new Uint8Array(message.length);
  for (let at = 0; at < message.length; at++) {
    for (const secret of index.get(message.slice(at, at + shortest)) ?? []) {
      if (message.startsWith(secret, at)) hidden.fill(1, at, at + secret.length);
      else if (at < uncut.length && secret.startsWith(uncut.slice(at))) hidden.fill(1, at);
    }
  }
  return message
    .split("")
    .map((character, at) => (hidden[at] ? (hidden[at - 1] ? "" : mask) : character))
    .join("");
}
