import { type Budget, type Mapping, Problem, type Scalar, type Value } from "./tree.ts";

const keyword = /^(?:y|n|yes|no|on|off|true|false|null)$/i;

/** A string, left unquoted only where no version of YAML could read it as something else. */
export function stringScalar(text: string): Scalar {
  // "e5" and the like are floats to some YAML 1.1 parsers.
  const harmless = /^[a-z/][\w./-]*$/i.test(text) && !keyword.test(text) && !/^e-?\d+$/i.test(text);
  return { kind: "scalar", text, plain: false, bare: harmless };
}

function numberText(number: number): string {
  if (Number.isInteger(number) && !Number.isSafeInteger(number)) {
    throw new Problem("its value holds an integer too large to be kept exactly. Put that number in the Secret instead");
  }
  // YAML 1.1 reads 1e-7 as a string, and 1.0e-7 as a number.
  return String(number).replace(/^(-?\d+)e/, "$1.0e");
}

/** The tree for a patch's `value`, for use `depth` levels below the root. */
export function fromJson(json: unknown, depth: number, budget: Budget): Value {
  budget.spend(depth);
  if (typeof json === "string") return stringScalar(json);
  if (typeof json === "number") return { kind: "scalar", text: numberText(json), plain: true };
  if (typeof json !== "object" || json === null) return { kind: "scalar", text: JSON.stringify(json), plain: true };
  if (Array.isArray(json)) return { kind: "list", items: json.map((item) => fromJson(item, depth + 1, budget)) };

  const entries: Mapping["entries"] = new Map();
  for (const [name, value] of Object.entries(json)) {
    entries.set(name, { key: stringScalar(name), value: fromJson(value, depth + 1, budget) });
  }
  return { kind: "mapping", entries };
}

/** Reads a scalar as Talos does: YAML 1.2, except that a leading zero means octal. */
export function meaningOf({ text, plain, tag }: Scalar): string | number | boolean | null {
  if (tag ? !/:(?:int|float|bool|null)$/.test(tag) : !plain) return text;
  if (/^(?:|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(?:true|True|TRUE|false|False|FALSE)$/.test(text)) return text.toLowerCase() === "true";

  const sign = text.startsWith("-") ? -1 : 1;
  const digits = /^[-+]?[\d.]/.test(text) ? text.replace(/^[-+]|_/g, "") : "";
  if (/^0[0-7]+$/.test(digits)) return sign * parseInt(digits, 8);
  return digits && !Number.isNaN(Number(digits)) ? sign * Number(digits) : text;
}

export const isNull = (value: Value): boolean => value.kind === "scalar" && meaningOf(value) === null;

/** Equality as RFC 6902's `test` defines it. */
export function sameValue(a: Value, b: Value): boolean {
  if (a.kind === "scalar" && b.kind === "scalar") return meaningOf(a) === meaningOf(b);
  if (a.kind === "list" && b.kind === "list") {
    return a.items.length === b.items.length && a.items.every((item, index) => matches(item, b.items[index]));
  }
  if (a.kind === "mapping" && b.kind === "mapping") {
    const sameEntry = ([name, { value }]: [string, { value: Value }]): boolean =>
      matches(value, b.entries.get(name)?.value);
    return a.entries.size === b.entries.size && [...a.entries].every(sameEntry);
  }
  return false;
}

const matches = (a: Value, b: Value | undefined): boolean => b !== undefined && sameValue(a, b);
