import { definitions, jsonSchemaOf, type Definition, type JsonSchema } from "@ingot/api";

/** The schemas that several fields share, by name, in the order met. */
type Shared = Map<string, JsonSchema>;

const sharedPage = "shared-types.md";

function schemaOf(value: unknown): JsonSchema | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonSchema) : undefined;
}

function sharedName(schema: JsonSchema): string | undefined {
  const name = schema["x-ingot-shared"];
  return typeof name === "string" ? name : undefined;
}

function typeOf(schema: JsonSchema, shared: Shared): string {
  const name = sharedName(schema);
  if (name) {
    if (!shared.has(name)) shared.set(name, schema);
    return `[${name}](${sharedPage}#${name.toLowerCase()})`;
  }
  const items = schemaOf(schema.items);
  if (items) return `list of ${typeOf(items, shared)}`;
  if (schema.enum) return schema.enum.map((value) => `\`${JSON.stringify(value)}\``).join(", ");
  if (schemaOf(schema.additionalProperties)) return "map of string";
  return schema.format === "date-time" ? "time" : String(schema.type ?? "any");
}

function rowsOf(parent: JsonSchema, prefix: string, shared: Shared): string[] {
  return Object.entries(parent.properties ?? {}).flatMap(([name, value]) => {
    const field = schemaOf(value) ?? {};
    const notes = [
      parent.required?.includes(name) ? "Required." : "",
      field.description ?? "",
      typeof field.default === "string" ? `Default: \`${field.default}\`.` : "",
    ];
    const row = `| \`${prefix}${name}\` | ${typeOf(field, shared)} | ${notes.filter(Boolean).join(" ").replaceAll("|", "\\|")} |`;
    const items = schemaOf(field.items);
    const inner = items ?? field;
    return sharedName(inner) ? [row] : [row, ...rowsOf(inner, `${prefix}${name}${items ? "[]" : ""}.`, shared)];
  });
}

function table(schema: JsonSchema, shared: Shared): string {
  const checks = (schema["x-kubernetes-validations"] ?? []) as { message: string }[];
  return [
    "| Field | Type | Meaning |",
    "| --- | --- | --- |",
    ...rowsOf(schema, "", shared),
    ...(checks.length > 0 ? ["", "The API server enforces these rules:", ""] : []),
    ...checks.map(({ message }) => `- ${message}.`),
  ].join("\n");
}

/** Each field's row of the table, by its path. */
function rowsByField({ properties = {} }: JsonSchema, shared: Shared): Map<string, string> {
  const rows = ["spec", "status"].flatMap((part) => rowsOf(schemaOf(properties[part]) ?? {}, `${part}.`, shared));
  return new Map(rows.map((row) => [row.split("`")[1] ?? "", row]));
}

/** How the older version differs. */
function olderSection(definition: Definition, shared: Shared): string[] {
  const { older } = definition;
  if (!older) return [];
  const stored = rowsByField(jsonSchemaOf(definition), shared);
  const old = rowsByField(jsonSchemaOf(definition, older), shared);
  const absent = [...stored.keys()].filter((field) => !old.has(field));
  const lacks = absent.filter((field) => !absent.includes(field.replace(/(\[\])?\.\w+$/, "")));
  const own = [...old].filter(([field]) => !stored.has(field)).map(([, row]) => row);
  return [
    `## ${older.name}`,
    `This [older version](../api-versions.md) is also served. ${
      lacks.length > 0 ? `It lacks ${lacks.map((field) => `\`${field}\``).join(", ")}.` : "It has the same fields."
    }`,
    ...(own.length > 0 ? [["| Its own field | Type | Meaning |", "| --- | --- | --- |", ...own].join("\n")] : []),
  ];
}

function pageOf(definition: Definition, shared: Shared): string {
  const { group, version, kind, namespaced } = definition.kind;
  const { properties = {} } = jsonSchemaOf(definition);
  return [
    `# ${kind}`,
    `\`${group}/${version}\`, ${namespaced ? "namespaced" : "cluster-scoped"}. ${definition.description}`,
    ...["spec", "status"].flatMap((part) => [`## ${part}`, table(schemaOf(properties[part]) ?? {}, shared)]),
    ...olderSection(definition, shared),
  ].join("\n\n");
}

/** A page per kind, and one for the types that they share, by file name. */
export function kindPages(): Map<string, string> {
  const shared: Shared = new Map();
  const pages = definitions.map((each): [string, string] => [
    `${each.kind.kind.toLowerCase()}.md`,
    pageOf(each, shared),
  ]);
  const sections = [...shared].flatMap(([name, schema]) => [`## ${name}`, table(schema, shared)]);
  return new Map([...pages, [sharedPage, ["# Shared types", ...sections].join("\n\n")]]);
}
