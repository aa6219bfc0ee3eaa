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

/** How much of the text's end is the beginning of the secret. A message may have been cut short in the middle of one. */
function overlap(text: string, secret: string): number {
  const start = secret.slice(0, shortest);
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    if (secret.startsWith(text.slice(at).replace(/(…|\.\.\.)\.?$/, ""))) return text.length - at;
  }
  return 0;
}

export function redact(message: string, secrets: readonly string[]): string {
  const hidden = new Uint8Array(message.length);
  for (const secret of secrets) {
    for (let at = message.indexOf(secret); at >= 0; at = message.indexOf(secret, at + 1))
      hidden.fill(1, at, at + secret.length);
    hidden.fill(1, message.length - overlap(message, secret));
  }
  return message
    .split("")
    .map((character, at) => (hidden[at] ? (hidden[at - 1] ? "" : mask) : character))
    .join("");
}
