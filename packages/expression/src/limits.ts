import { maxExpressionLength } from "@ingot/api";

/** A class is tested against every Server, on the thread that also hands servers out. */
export const limits = {
  characters: maxExpressionLength,
  nodes: 512,
  depth: 32,
  /** Of `all`, `exists`, `filter` and the like inside one another. */
  loops: 3,
  patternCharacters: 256,
  /** Of a compiled pattern, in which `a{100}` is a hundred. */
  patternSteps: 512,
  /** For one machine. See `weightOf`. */
  cost: 10_000,
};
