export type Json = Record<string, unknown>;

// Server-side apply sends half-pruned objects for conversion, so nothing here relies on a field or on its type.

export function isRecord(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const recordOf = (value: unknown): Json => (isRecord(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const isEmpty = (value: object): boolean => Object.keys(value).length === 0;

/** A copy with these members set. Undefined removes one. */
export function withFields(value: unknown, fields: Json): Json {
  return Object.fromEntries(Object.entries({ ...recordOf(value), ...fields }).filter(([, each]) => each !== undefined));
}

/** A copy in which `change` has been applied to the object at `key`, if there is one. */
export function changeAt(parent: Json, key: string, change: (child: Json) => Json): Json {
  const child = parent[key];
  return isRecord(child) ? { ...parent, [key]: change(child) } : parent;
}

/** For objects whose members are scalars. */
export function sameFlat(a: unknown, b: unknown): boolean {
  if (!isRecord(a) || !isRecord(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => a[key] === b[key]);
}
