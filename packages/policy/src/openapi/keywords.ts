export const types = ["array", "boolean", "integer", "number", "object", "string"];

type Expectation = [wanted: string, fits: (value: unknown) => boolean];

const number: Expectation = ["a number", (value) => typeof value === "number"];
const count: Expectation = ["a whole number", (value) => Number.isInteger(value) && Number(value) >= 0];
const flag: Expectation = ["true or false", (value) => typeof value === "boolean"];
const text: Expectation = ["text", (value) => typeof value === "string"];
const list: Expectation = ["a list that is not empty", (value) => Array.isArray(value) && value.length > 0];
const bound: Expectation = ["true, false or a number", (value) => flag[1](value) || number[1](value)];

/** The keywords that constrain a value, and what each takes. */
export const constraints: Record<string, Expectation> = {
  type: [`one of ${types.join(", ")}`, (value) => types.includes(value as string)],
  required: ["a list of field names", (value) => Array.isArray(value) && value.every(text[1])],
  multipleOf: ["a number above 0", (value) => number[1](value) && Number(value) > 0],
  ...{ minimum: number, maximum: number, exclusiveMinimum: bound, exclusiveMaximum: bound },
  ...{ minLength: count, maxLength: count, minItems: count, maxItems: count },
  ...{ minProperties: count, maxProperties: count, uniqueItems: flag, nullable: flag },
  ...{ pattern: text, format: text, enum: list, allOf: list, anyOf: list, oneOf: list },
};

export const keywords = [
  ...Object.keys(constraints),
  ...["$ref", "properties", "additionalProperties", "items", "not"],
  // These only describe.
  ...["title", "description", "default", "example", "deprecated", "readOnly", "writeOnly"],
  ...["discriminator", "externalDocs", "xml"],
];
