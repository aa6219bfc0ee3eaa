import { compileExpression, type Expression } from "@ingot/expression";
import { z } from "zod";

const maxRules = 64;
const example = '{"big": "memory.gib >= 256"}';

export interface AcceptRule {
  name: string;
  expression: Expression;
}

function sourcesIn(text: string): [string, string][] {
  try {
    return Object.entries(z.record(z.string(), z.string()).parse(JSON.parse(text)));
  } catch {
    throw new Error(`expected a JSON object of expressions by name, such as ${example}`);
  }
}

/** Reads --auto-accept-rules. */
export function parseAcceptRules(text: string): AcceptRule[] {
  const sources = sourcesIn(text);
  if (sources.length > maxRules) throw new Error(`expected at most ${maxRules} rules`);
  return sources.map(([name, source], index) => {
    if (!/^[\w.-]{1,63}$/.test(name)) {
      throw new Error(`the name of rule ${index + 1} must be 1 to 63 letters, digits, dots, underscores or hyphens`);
    }
    const expression = compileExpression(source);
    if (expression.fault) throw new Error(`rule ${index + 1} (${name}), ${expression.fault}`);
    return { name, expression };
  });
}
