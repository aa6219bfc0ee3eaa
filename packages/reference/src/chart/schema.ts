/** The part of JSON Schema that the chart's values use. Defaults and documentation are derived from it. */
export interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  enum?: string[];
  pattern?: string;
  not?: Schema;
  minimum?: number;
  maximum?: number;
}

export type Fields = Record<string, Schema>;

/** An object with these keys and no others. */
export const group = (properties: Fields, more: Schema = {}): Schema => ({
  type: "object",
  additionalProperties: false,
  properties,
  ...more,
});

type Declare<T> = (description: string, value: T, more?: Schema) => Schema;

const typed =
  <T>(type: string): Declare<T> =>
  (description, value, more) => ({ type, description, default: value, ...more });

export const toggle = typed<boolean>("boolean");
export const text = typed<string>("string");
export const integer = typed<number | null>("integer");
/** An object that Kubernetes checks. */
export const object = typed<object>("object");

export const choice = (description: string, values: string[]): Schema =>
  text(description, values[0] ?? "", { enum: values });

export const port = (description: string, value: number, minimum = 1024): Schema =>
  integer(description, value, { minimum, maximum: 65_535 });

export const list = (description: string, items: Schema, value: unknown[] = []): Schema => ({
  type: "array",
  description,
  default: value,
  items,
});

export const stringMap = (description: string, value: object = {}): Schema =>
  object(description, value, { additionalProperties: { type: "string" } });

export const durationPattern = String.raw`^(0|((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+)$`;

export function defaultsOf(schema: Schema): unknown {
  if ("default" in schema || !schema.properties) return schema.default;
  return Object.fromEntries(Object.entries(schema.properties).map(([key, field]) => [key, defaultsOf(field)]));
}

function isNeeded(field: Schema): boolean {
  if (field.properties && !("default" in field)) return true;
  return ["number", "boolean", "string"].includes(typeof field.default) && field.default !== "";
}

/** Without what only people read, since every subchart carries a copy. */
export function rulesOf({ description: _text, default: _value, properties, ...rules }: Schema): Schema {
  if (!properties) return rules;
  const fields = Object.entries(properties).map(([key, field]) => [key, rulesOf(field)] as const);
  // Helm takes a key without a value as an order to drop its default, which a template would read as 0 or false.
  const needed = Object.entries(properties)
    .filter(([, field]) => isNeeded(field))
    .map(([key]) => key);
  const required = [...new Set([...(rules.required ?? []), ...needed])];
  return { ...rules, ...(required.length > 0 && { required }), properties: Object.fromEntries(fields) };
}
