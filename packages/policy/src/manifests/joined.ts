import { isMapping, type Mapping } from "../mapping.ts";
import type { Document } from "./documents.ts";
import { ManifestError } from "./error.ts";

const nameIn = (metadata: unknown): unknown => (isMapping(metadata) ? metadata.name : undefined);

/** Charts repeat other keys, and even an apiVersion, within one object. */
function beginsAnother(key: string, earlier: unknown, later: unknown): boolean {
  if (key === "apiVersion") return earlier !== later;
  if (key === "metadata") return Boolean(nameIn(earlier)) && nameIn(earlier) !== nameIn(later);
  return key === "kind";
}

/** The last of a repeated key wins, so of two objects that have run together the first would vanish unchecked. */
export function refuseJoined(object: Mapping, { entriesOf, lineAt }: Document): void {
  const seen = new Map<string, unknown>();
  for (const { key, value, offset } of entriesOf(object)) {
    if (key.startsWith("---")) {
      throw new ManifestError(lineAt(offset), "A key is joined to the --- before it. Put --- on a line of its own.");
    }
    if (seen.has(key) && beginsAnother(key, seen.get(key), value)) {
      const remedy = "Put a --- line between them (in a list, a dash), or remove the repeat.";
      throw new ManifestError(lineAt(offset), `${key} is repeated, as when two objects run together. ${remedy}`);
    }
    seen.set(key, value);
  }
}
