import type { ServerClass } from "@ingot/api";
import { expressionFault, selectorFault } from "@ingot/lifecycle";

interface ClassFault {
  part: string;
  field: string;
  reason: string;
  fault: string;
}

/** Why the class can have no members at all, if so. */
export function classFault(serverClass: ServerClass): ClassFault | undefined {
  const selector = selectorFault(serverClass);
  if (selector) return { part: "selector", field: "spec.selector", reason: "InvalidSelector", fault: selector };
  const fault = expressionFault(serverClass);
  if (fault) return { part: "expression", field: "spec.qualifiers.expression", reason: "InvalidExpression", fault };
  return undefined;
}
