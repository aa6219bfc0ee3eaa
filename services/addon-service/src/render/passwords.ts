import type { Manifest } from "@ingot/policy";
import { isMap } from "./variables.ts";

/** What `randAlphaNum` and its like make. A hash or a certificate is derived from other values, and must follow them. */
const looksGenerated = /^[\w+/=-]{8,128}$/;

const isSecret = ({ apiVersion, kind }: Manifest): boolean => apiVersion === "v1" && kind === "Secret";
const decoded = (text: string): string => Buffer.from(text, "base64").toString("latin1");
const encoded = (text: string): string => Buffer.from(text, "latin1").toString("base64");

function textsIn(values: unknown): [string, string][] {
  return Object.entries(isMap(values) ? values : {}).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );
}

/** The values of Secrets that could be passwords, by their places. */
export function passwordsIn(objects: readonly Manifest[], namespace: string): Map<string, string> {
  const found = objects.filter(isSecret).flatMap(({ metadata, data, stringData }) => {
    const values = [...textsIn(data).map(([key, text]) => [key, decoded(text)]), ...textsIn(stringData)];
    return values.map(
      ([key = "", text = ""]) => [`${metadata.namespace ?? namespace}/${metadata.name}/${key}`, text] as const,
    );
  });
  return new Map(found.filter(([, text]) => looksGenerated.test(text)));
}

/**
 * Charts keep a generated password by looking it up, which `helm template` cannot, and a database would lock its own
 * clients out after an upgrade. What differs between two renders was generated, so the installed value takes its place.
 */
export function withInstalledPasswords(
  objects: readonly Manifest[],
  passwords: Record<"rendered" | "again" | "installed", Map<string, string>>,
): Manifest[] {
  const swaps = [...passwords.rendered].flatMap(([place, text]) => {
    const old = passwords.installed.get(place);
    return old !== undefined && passwords.again.get(place) !== text ? [{ text, old }] : [];
  });
  // It may also be part of a URL or a settings file.
  const swapped = (text: string): string =>
    swaps.reduce((result, each) => result.replaceAll(each.text, each.old), text);
  function within(value: unknown): unknown {
    if (typeof value === "string") return swapped(value);
    if (Array.isArray(value)) return value.map(within);
    return isMap(value) ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, within(each)])) : value;
  }
  return objects.map((object) => {
    const data = isSecret(object)
      ? textsIn(object.data).map(([key, text]) => [key, encoded(swapped(decoded(text)))] as const)
      : [];
    return { ...(within(object) as Manifest), ...(data.length > 0 && { data: Object.fromEntries(data) }) };
  });
}
