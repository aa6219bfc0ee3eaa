import { Environment, type ParseResult } from "@marcbachmann/cel-js";
import { limits } from "./limits.ts";
import { Meter } from "./meter.ts";
import { rewrite } from "./rewrite.ts";
import { types, variables, viewOf, type Subject } from "./view.ts";

/** `failure` says why there is no answer for this machine, such as an index past the end of a list. */
export type Verdict = boolean | { failure: string };

export interface Expression {
  /** Where and why it is not a valid expression, if it is not. It then fails for every machine. */
  fault?: string;
  test(subject: Subject): Verdict;
}

const MAX_COMPILED = 4096;
const MAX_MESSAGE = 300;

const compiled = new Map<string, Expression>();
let environments: { written: Environment; rewritten: Environment } | undefined;
/** That of the evaluation under way. Evaluation is synchronous. */
let meter = new Meter([]);

function newEnvironment(options?: ConstructorParameters<typeof Environment>[0]): Environment {
  const environment = new Environment(options);
  for (const [name, { ctor, fields }] of Object.entries(types)) environment.registerType(name, { ctor, fields });
  for (const [name, type] of Object.entries(variables)) environment.registerVariable(name, type);
  return environment;
}

function newEnvironments(): NonNullable<typeof environments> {
  const sync = { async: false };
  return {
    written: newEnvironment({ limits: { maxAstNodes: limits.nodes, maxDepth: limits.depth } }),
    rewritten: newEnvironment({ limits: { maxDepth: 4 * limits.nodes } })
      .registerFunction("metered(A): A", (value: unknown) => meter.pass(value), sync)
      .registerFunction(
        "map.valueOrEmpty(string): string",
        (map: Map<string, string>, key: string) => map.get(key) ?? "",
        sync,
      )
      .registerFunction(
        "string.matchesPattern(int): bool",
        (text: string, index: bigint) => meter.matches(text, Number(index)),
        sync,
      ),
  };
}

type Located = Error & { summary?: string; range?: { start: number } };

/** It may quote the expression or the machine, and ends up in terminals. */
function summaryOf(error: unknown): string {
  const { summary, message } = error as Located;
  return (summary ?? message)
    .replace(/^No such key: (?=\w+$)/, "There is no field ")
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ")
    .slice(0, MAX_MESSAGE)
    .replace(/\.$/, "")
    .toWellFormed();
}

function placeOf(error: unknown, source: string): string {
  const lines = source.slice(0, (error as Located).range?.start ?? 0).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1) ?? "").length + 1}`;
}

function checked(parsed: ParseResult): ParseResult {
  const { error, type } = parsed.check();
  if (error) throw error;
  if (type !== "bool") throw new Error(`The result must be true or false, but is of type ${type ?? "unknown"}`);
  return parsed;
}

function compile(source: string): Expression {
  if (source.length > limits.characters) throw new Error(`It is longer than ${limits.characters} characters`);
  environments ??= newEnvironments();
  const written = environments.written.parse(source);
  const { text, patterns } = rewrite(written.ast);
  checked(written);
  const evaluate = checked(environments.rewritten.parse(text));

  return {
    test(subject) {
      meter = new Meter(patterns);
      let verdict: Verdict;
      try {
        verdict = evaluate(viewOf(subject)) === true;
      } catch (error) {
        verdict = { failure: summaryOf(error) };
      }
      return meter.exhausted ? { failure: `It takes more than ${limits.cost} steps. Nest fewer loops` } : verdict;
    },
  };
}

/** Never throws, and compiles the same text only once. */
export function compileExpression(source: string): Expression {
  let expression = compiled.get(source);
  if (expression) return expression;
  try {
    expression = compile(source);
  } catch (error) {
    const fault = `${placeOf(error, source)}: ${summaryOf(error)}`;
    expression = { fault, test: () => ({ failure: fault }) };
  }
  if (compiled.size >= MAX_COMPILED) compiled.delete(compiled.keys().next().value ?? "");
  compiled.set(source, expression);
  return expression;
}
