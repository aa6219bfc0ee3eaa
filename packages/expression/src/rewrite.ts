import { RE2JS } from "@bufbuild/re2";
import type { ASTNode } from "@marcbachmann/cel-js";
import { limits } from "./limits.ts";

const loops = ["all", "exists", "exists_one", "filter", "map"];
/** Each takes time in proportion to its arguments. */
const functions = [
  ...["size", "int", "double", "string"],
  ...["contains", "startsWith", "endsWith", "matches", "lowerAscii", "upperAscii", "trim", "substring", "split"],
];

/** A fault at a place in the expression, shaped as the library's are. */
function refusal(summary: string, { range }: ASTNode): Error {
  return Object.assign(new Error(summary), { summary, range });
}

/** Like every other fact, a label that is absent reads as empty. */
const isLabels = ({ op, args }: ASTNode): boolean => op === "id" && args === "labels";

export const stepsOf = (pattern: RE2JS): number => pattern.re2().prog.numInst();

function compilePattern(node: ASTNode): RE2JS {
  if (node.op !== "value" || typeof node.args !== "string") throw refusal("matches takes a pattern in quotes", node);
  if (node.args.length > limits.patternCharacters) {
    throw refusal(`The pattern is longer than ${limits.patternCharacters} characters`, node);
  }
  let pattern;
  try {
    pattern = RE2JS.compile(node.args);
  } catch (error) {
    throw refusal(`The pattern is not valid RE2: ${(error as Error).message}`, node);
  }
  if (stepsOf(pattern) > limits.patternSteps) throw refusal("The pattern repeats too much. Lower its counts", node);
  return pattern;
}

/**
 * The library neither counts its work nor has CEL's regular expressions: it uses JavaScript's, which can take years.
 * So this writes an expression out again with every value passed through `metered`, and with `matches` replaced by
 * `matchesPattern`, which takes an index into `patterns`. It throws for what is not allowed.
 */
export function rewrite(root: ASTNode): { text: string; patterns: RE2JS[] } {
  const patterns: RE2JS[] = [];

  function call(node: ASTNode & { op: "call" | "rcall" }, depth: number): string {
    const [name, receiver, args] = node.op === "rcall" ? node.args : [node.args[0], undefined, node.args[1]];
    const on = receiver && write(receiver, depth);
    const [first, ...rest] = args;
    if (on && first?.op === "id" && loops.includes(name)) {
      if (depth === limits.loops) throw refusal(`Loops are nested more than ${limits.loops} deep`, node);
      return `${on}.${name}(${first.args}, ${rest.map((each) => write(each, depth + 1)).join()})`;
    }
    if (name === "has")
      throw refusal('Every field is always there. Compare it with "" or 0, or use: "x" in labels', node);
    if (!functions.includes(name)) {
      throw refusal(`There is no function ${name}. Use ${[...functions, ...loops].join(", ")}`, node);
    }
    if (on && first && name === "matches") return `${on}.matchesPattern(${patterns.push(compilePattern(first)) - 1})`;
    return `${on ? `${on}.` : ""}${name}(${args.map((each) => write(each, depth)).join()})`;
  }

  function bare(node: ASTNode, depth: number): string {
    const inner = (child: ASTNode): string => write(child, depth);
    switch (node.op) {
      case "value":
        return node.input.slice(node.start, node.end);
      case "id":
        return node.args;
      case ".":
        if (isLabels(node.args[0])) return `labels.valueOrEmpty("${node.args[1]}")`;
        return `${inner(node.args[0])}.${node.args[1]}`;
      case "[]":
        if (isLabels(node.args[0])) return `labels.valueOrEmpty(${inner(node.args[1])})`;
        return `${inner(node.args[0])}[${inner(node.args[1])}]`;
      case "call":
      case "rcall":
        return call(node, depth);
      case "list":
        return `[${node.args.map(inner).join()}]`;
      case "map":
        return `{${node.args.map((entry) => entry.map(inner).join(":")).join()}}`;
      case "?:":
        return `${inner(node.args[0])} ? ${inner(node.args[1])} : ${inner(node.args[2])}`;
      case "!_":
      case "-_":
        return node.op.charAt(0) + inner(node.args);
      case ".?":
      case "[?]":
        throw refusal("There are no optional values: what is absent reads as empty", node);
      default:
        return node.args.map(inner).join(` ${node.op} `);
    }
  }

  const write = (node: ASTNode, depth: number): string => `metered(${bare(node, depth)})`;
  return { text: write(root, 0), patterns };
}
