import { printable } from "@ingot/operations/text";

/**
 * A message with all of its text made printable. A page never reads text as markup, but it does obey the invisible
 * characters that reorder it, with which one machine could pose as another in a confirmation.
 */
export function inert<T>(value: T): T {
  if (typeof value === "string") return printable(value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(inert) as T;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inert(each)])) as T;
}
