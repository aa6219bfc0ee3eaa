// BMCs leave out, null and mistype any property, so each is read by itself and a bad one counts as missing.

const maxDepth = 32;

/** Undefined for anything but JSON of at most `maxDepth` levels. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text.replace(/^\uFEFF/, ""));
    return fits(value, maxDepth) ? value : undefined;
  } catch {
    return undefined;
  }
}

function fits(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((inner) => fits(inner, levels - 1));
}

export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (outer, key) => (typeof outer === "object" && outer !== null ? (outer as Record<string, unknown>)[key] : undefined),
    value,
  );
}

export function stringAt(value: unknown, ...keys: string[]): string | undefined {
  const found = at(value, ...keys);
  return typeof found === "string" && found !== "" ? found : undefined;
}

/** BMCs write 0 for "unknown". */
export function amountAt(value: unknown, ...keys: string[]): number | undefined {
  const found = at(value, ...keys);
  return typeof found === "number" && found > 0 && found <= Number.MAX_SAFE_INTEGER ? found : undefined;
}

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  const found = at(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export function linkAt(value: unknown, ...keys: string[]): string | undefined {
  return stringAt(value, ...keys, "@odata.id");
}

export function linksAt(value: unknown, ...keys: string[]): string[] {
  return listAt(value, ...keys).flatMap((each) => linkAt(each) ?? []);
}

/** Those of `wanted` that are allowed, in their order. A BMC that lists none may take any. */
export function allowedOf<T>(wanted: T[], allowed: unknown[]): T[] {
  return allowed.length === 0 ? wanted : wanted.filter((value) => allowed.includes(value));
}
