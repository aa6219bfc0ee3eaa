import type { LabelSelector, Server, ServerClass } from "@ingot/api";
import { compileExpression, type Verdict } from "@ingot/expression";

type Labels = Record<string, string>;
type Requirement = NonNullable<LabelSelector["matchExpressions"]>[number];

const labelName = /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/;
const labelPrefix = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

export const isLabelValue = (value: string): boolean => value === "" || labelName.test(value);

export function isLabelKey(key: string): boolean {
  const slash = key.indexOf("/");
  const prefixIsValid = slash < 0 || (slash <= 253 && labelPrefix.test(key.slice(0, slash)));
  return prefixIsValid && labelName.test(key.slice(slash + 1));
}

function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): Requirement[] {
  const equalities = Object.entries(matchLabels).map(([key, value]): Requirement => {
    return { key, operator: "In", values: [value] };
  });
  return [...equalities, ...matchExpressions];
}

/** Why Kubernetes would refuse the class's selector, if it would. */
export function selectorFault({ spec }: ServerClass): string | undefined {
  for (const { key, operator, values = [] } of requirementsOf(spec.selector)) {
    if (!isLabelKey(key)) return `${JSON.stringify(key)} is not a label key`;
    const bad = values.find((value) => !isLabelValue(value));
    if (bad !== undefined) return `${JSON.stringify(bad)} is not a label value`;
    const takesValues = operator === "In" || operator === "NotIn";
    if (takesValues !== values.length > 0) return `${operator} on ${key} ${takesValues ? "needs" : "takes no"} values`;
  }
  return undefined;
}

/** Where and why the class's expression is invalid, if it is. */
export function expressionFault({ spec }: ServerClass): string | undefined {
  return spec.qualifiers?.expression ? compileExpression(spec.qualifiers.expression).fault : undefined;
}

function meets(labels: Labels, { key, operator, values = [] }: Requirement): boolean {
  const present = Object.hasOwn(labels, key);
  switch (operator) {
    case "In":
      return present && values.some((value) => value === labels[key]);
    case "NotIn":
      return !present || values.every((value) => value !== labels[key]);
    case "Exists":
      return present;
    case "DoesNotExist":
      return !present;
  }
}

/** Whether `actual` has every value that `wanted` gives. Zero values give nothing, and lists go by position. */
function covers(actual: unknown, wanted: unknown): boolean {
  if (wanted === "" || wanted === 0 || wanted === null) return true;
  if (typeof wanted !== "object") return actual === wanted;
  if (Array.isArray(wanted) && wanted.length > (Array.isArray(actual) ? actual.length : 0)) return false;
  const fields = (actual ?? {}) as Record<string, unknown>;
  return Object.entries(wanted).every(([field, value]) => covers(fields[field], value));
}

/** Sidero's tests, quirks included. The class's selector must be free of faults. */
function passesSiderosTests({ metadata, spec }: Server, serverClass: ServerClass): boolean {
  const labels = metadata.labels ?? {};
  const { hardware = [], labelSelectors = [] } = serverClass.spec.qualifiers ?? {};
  return (
    requirementsOf(serverClass.spec.selector).every((requirement) => meets(labels, requirement)) &&
    (hardware.length === 0 || (!!spec.hardware && hardware.some((wanted) => covers(spec.hardware, wanted)))) &&
    // Any one pair is enough, even within one map. Live clusters depend on that.
    (labelSelectors.length === 0 ||
      labelSelectors.some((pairs) => Object.entries(pairs).some(([key, value]) => labels[key] === value)))
  );
}

/** Whether the class describes the server, accepted or not, or else why its expression cannot tell. */
export function judge(server: Server, serverClass: ServerClass): Verdict {
  const { expression } = serverClass.spec.qualifiers ?? {};
  return passesSiderosTests(server, serverClass) && (!expression || compileExpression(expression).test(server));
}

/** Like `isMember`, but says so if only a failure of the expression keeps the server out. */
export function membership(server: Server, serverClass: ServerClass): Verdict {
  return server.spec.accepted && !server.spec.cordoned && judge(server, serverClass);
}

export function isMember(server: Server, serverClass: ServerClass): boolean {
  return membership(server, serverClass) === true;
}
