import type { ErrorObject, ValidateFunction } from "ajv";
import type { Mapping } from "../mapping.ts";
import { keyOf } from "./source.ts";

/** As in `spec.ports[0].name` and `metadata.labels["example.com/team"]`. */
function fieldPath(keys: string[]): string {
  const steps = keys.map((key) => {
    if (/^\d+$/.test(key)) return `[${key}]`;
    return /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

function demandOf({ keyword, params, parentSchema, data, message = "is refused" }: ErrorObject): string {
  if (keyword === "required") return "is required";
  if (keyword === "additionalProperties") return "is not allowed";
  if (keyword === "type" && data === null) return "must not be null";
  if (keyword === "enum") return `must be one of ${JSON.stringify(params.allowedValues)}`;
  if (keyword !== "not") return message;
  if (parentSchema?.title === "anyOf") return "must match at least one schema of anyOf";
  return parentSchema?.title === "oneOf"
    ? "must match exactly one schema of oneOf"
    : "must not match the schema of not";
}

/** Everything that a schema has against a value. None of it quotes the value. `whole` is what to call that. */
export function complaintsOf(
  validate: ValidateFunction,
  value: unknown,
  whole: string,
  confidential: boolean,
): string[] {
  if (validate(value)) return [];
  // An `if` stands for `nullable`, and only repeats the errors under it.
  const errors = (validate.errors ?? []).filter(({ keyword }) => keyword !== "if");
  return errors.map((error) => {
    const { missingProperty, additionalProperty } = error.params as Mapping;
    // The name of a missing field comes from the policy.
    const last = additionalProperty ?? (confidential ? undefined : missingProperty);
    const keys = [...error.instancePath.split("/").slice(1).map(keyOf), ...(typeof last === "string" ? [last] : [])];
    return `${fieldPath(keys) || whole} ${confidential ? `breaks the policy's "${error.keyword}" rule` : demandOf(error)}`;
  });
}
