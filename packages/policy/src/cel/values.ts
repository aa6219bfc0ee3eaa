/**
 * JSON as CEL takes it. Whole numbers become ints, so that `%` and indexes work on them. A null field is left out, so
 * that `has` is false for it. A Map, unlike an object, is not confused by a key such as `constructor`.
 */
export function celValue(value: unknown): unknown {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(celValue);
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return new Map(fields.map(([key, field]) => [key, celValue(field)]));
}
