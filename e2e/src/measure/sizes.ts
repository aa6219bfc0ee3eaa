import { parseArgs } from "node:util";

/** A whole number that the command line can change: `clients` is `--clients`. */
export interface Size {
  default: number;
  description: string;
  /** The least that it may be. The default is 1. */
  least?: number;
}

export function describeSizes(sizes: Record<string, Size>): string[] {
  return Object.entries(sizes).map(
    ([name, size]) => `  ${`--${name} N`.padEnd(18)}${size.description} (${size.default})`,
  );
}

/** Reads `--NAME N` for each size, and `--NAME` for each switch. Throws on anything else. */
export function parseSizes<Name extends string, Switch extends string>(
  args: string[],
  sizes: Record<Name, Size>,
  switches: readonly Switch[],
): { sizes: Record<Name, number>; on: Set<Switch> } {
  const options = Object.fromEntries([
    ...Object.keys(sizes).map((name) => [name, { type: "string" }] as const),
    ...switches.map((name) => [name, { type: "boolean" }] as const),
  ]) as Record<string, { type: "string" | "boolean" }>;
  const { values } = parseArgs({ args, options });
  const chosen = Object.entries<Size>(sizes).map(([name, { default: fallback, least = 1 }]) => {
    const text = String(values[name] ?? fallback);
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return [name, Number(text)];
    throw new Error(`--${name} takes a whole number from ${least} up, not ${JSON.stringify(text)}.`);
  });
  return {
    sizes: Object.fromEntries(chosen) as Record<Name, number>,
    on: new Set(switches.filter((name) => values[name])),
  };
}
