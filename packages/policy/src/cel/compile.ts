import { type Compiler, emptyPolicy, type Finding, PolicyFault } from "../outcome.ts";
import type { Subject } from "../types.ts";
import { compileExpression, type Expression, notBool, summaryOf } from "./expression.ts";
import { rulesOf, type RuleText } from "./rules.ts";
import { celValue } from "./values.ts";

type Rule = RuleText & Expression;

/** Many policies check one subject. */
const valuesOf = new WeakMap<Subject, unknown[]>();

/** Why the rule refuses, if it does. */
function refusalOf(rule: Rule, variables: Record<string, unknown>, confidential: boolean): string | undefined {
  const name = `The rule at line ${rule.line}`;
  let result: unknown;
  try {
    result = rule.evaluate(variables);
  } catch (error) {
    if (error instanceof PolicyFault) throw new PolicyFault(rule.line, error.message, error.detail);
    const cause = confidential ? "" : ` (${summaryOf(error)})`;
    return `${name} cannot be evaluated${cause}. Correct the object, or have the rule test for the field with has().`;
  }
  if (typeof result !== "boolean") throw notBool(rule.line);
  if (result) return undefined;
  return rule.message || (confidential ? `${name} is false.` : `${name} is false: ${rule.source.replace(/\s+/g, " ")}`);
}

export const compileCel: Compiler = (text, confidential) => {
  const rules = rulesOf(text).map((rule): Rule => ({ ...rule, ...compileExpression(rule) }));
  if (rules.length === 0) throw emptyPolicy();

  return {
    *check(subject): Generator<Finding> {
      const objects = valuesOf.get(subject) ?? subject.objects.map(celValue);
      valuesOf.set(subject, objects);
      for (const rule of rules) {
        for (const index of rule.perObject ? objects.keys() : [undefined]) {
          const variables = index === undefined ? { objects } : { objects, object: objects[index] };
          const message = refusalOf(rule, variables, confidential);
          if (message !== undefined) yield { rule: String(rule.line), object: index, message };
        }
      }
    },
  };
};
