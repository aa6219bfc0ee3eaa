import { hash } from "node:crypto";

const sorted = (_: string, value: unknown): unknown =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** The same for the same JSON, whatever the order of its keys. */
export const digestOf = (value: unknown): string => hash("sha256", JSON.stringify(value, sorted)).slice(0, 32);
