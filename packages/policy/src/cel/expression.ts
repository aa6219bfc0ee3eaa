import type { ASTNode, Environment, ParseResult } from "@marcbachmann/cel-js";
import { lineFinder } from "../lines.ts";
import { PolicyFault } from "../outcome.ts";
import { compilePattern } from "../pattern.ts";
import { forBundle, forObject, re2Matches } from "./environment.ts";
import type { RuleText } from "./rules.ts";

export interface Expression {
  perObject: boolean;
  evaluate: ParseResult;
}

type CelError = Error & { summary?: string; range?: { start: number } };

/** Without the excerpt that the library's message has. It may still name a part of the expression. */
export const summaryOf = (error: unknown): string => (error as CelError).summary ?? (error as CelError).message;

export const notBool = (line: number): PolicyFault =>
  new PolicyFault(line, "The rule does not give true or false. Make it a comparison.");

function* nodesIn(value: unknown): Generator<ASTNode> {
  if (Array.isArray(value)) for (const item of value) yield* nodesIn(item);
  else if (typeof value === "object" && value !== null && "op" in value) {
    yield value as ASTNode;
    yield* nodesIn((value as ASTNode).args);
  }
}

function parse(environment: Environment, source: string, lineAt: (offset: number) => number): ParseResult {
  const parsed = environment.parse(source);
  for (const node of nodesIn(parsed.ast)) {
    if ((node.op !== "call" && node.op !== "rcall") || node.args[0] !== "matches") continue;
    node.args[0] = re2Matches;
    const pattern = (node.op === "call" ? node.args[1] : node.args[2]).at(-1);
    if (pattern?.op === "value" && typeof pattern.args === "string")
      compilePattern(pattern.args, lineAt(pattern.start));
  }
  return parsed;
}

export function compileExpression({ line, source }: RuleText): Expression {
  const lineOf = lineFinder(source);
  const lineAt = (offset: number): number => line - 1 + lineOf(Math.min(offset, source.trimEnd().length));
  try {
    // Asking the type checker, instead of looking for the word, leaves `objects.all(object, ...)` a rule of the bundle.
    const perObject = !parse(forBundle, source, lineAt).check().valid;
    const evaluate = parse(perObject ? forObject : forBundle, source, lineAt);
    const { error, type } = evaluate.check();
    if (error) throw error;
    if (type !== "bool" && type !== "dyn") throw notBool(line);
    return { perObject, evaluate };
  } catch (error) {
    if (error instanceof PolicyFault) throw error;
    const detail = `CEL: ${summaryOf(error).replace(re2Matches, "matches")}`;
    throw new PolicyFault(lineAt((error as CelError).range?.start ?? 0), "This is not valid CEL. Correct it.", detail);
  }
}
