import type { RE2JS } from "@bufbuild/re2";
import { Environment } from "@marcbachmann/cel-js";
import { LRUCache } from "lru-cache";
import { compilePattern } from "../pattern.ts";

/** The library's `matches` uses JavaScript's patterns and cannot be replaced, so calls are pointed at this name. */
export const re2Matches = "matchesRe2";

const patterns = new LRUCache<string, RE2JS>({ max: 256, memoMethod: (source) => compilePattern(source) });
const matches = (text: string, pattern: string): boolean => patterns.memo(pattern).test(text);

const arithmetic: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
};

function newEnvironment(): Environment {
  const environment = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true })
    .registerVariable("objects", "list<dyn>")
    .registerFunction(`string.${re2Matches}(string): bool`, matches, { async: false })
    .registerFunction(`${re2Matches}(string, string): bool`, matches, { async: false });
  // Without a schema, one field is an int in one object and a double in the next.
  for (const [operator, apply] of Object.entries(arithmetic)) {
    const mixed = (left: unknown, right: unknown): number => apply(Number(left), Number(right));
    environment.registerOperator(`int ${operator} double: double`, mixed);
    environment.registerOperator(`double ${operator} int: double`, mixed);
  }
  return environment;
}

export const forBundle = newEnvironment();
export const forObject = newEnvironment().registerVariable("object", "dyn");
