import { Ajv, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import type { Mapping } from "../mapping.ts";
import { compilePattern } from "../pattern.ts";
import { constraints, keywords, types } from "./keywords.ts";
import type { Source } from "./source.ts";

/** OpenAPI's patterns may write a character as JavaScript does. */
const asRe2 = (pattern: string): string =>
  pattern.replace(/\\(?:u([\da-fA-F]{4})|.)/g, (escape, code?: string) => (code ? `\\x{${code}}` : escape));

function re2(source: string): { test(text: string): boolean; toString(): string } {
  const pattern = compilePattern(asRe2(source));
  // Ajv tells patterns apart by their text.
  return { test: (text) => pattern.test(text), toString: () => source };
}

/** Compiles the schemas of one document, by way of JSON Schema. */
export class Schemas {
  readonly #source: Source;
  readonly #ids = new Map<Mapping, string>();
  readonly #ajv = new Ajv({
    ...{ allErrors: true, verbose: true, ownProperties: true, multipleOfPrecision: 9, inlineRefs: false },
    // The keywords are checked here, where their lines are known.
    ...{ strict: false, meta: false, validateSchema: false, logger: false },
    code: { regExp: Object.assign(re2, { code: "re2" }) },
  });

  constructor(source: Source) {
    this.#source = source;
    formats.default(this.#ajv, { keywords: false });
    const named = source.partAt(source.partAt(source.root, "components"), "schemas");
    for (const name of Object.keys(named)) this.#idOf(source.mapAt(named, name));
  }

  /** For the `schema` of a parameter or a media type, if it has one. */
  validatorOf(holder: Mapping): ValidateFunction | undefined {
    return "schema" in holder ? this.#ajv.compile(this.#convertAt(holder, "schema")) : undefined;
  }

  #idOf(schema: Mapping): string {
    let id = this.#ids.get(schema);
    if (id) return id;
    // Named before it is converted, since it may refer to itself.
    this.#ids.set(schema, (id = `schema${this.#ids.size}`));
    this.#ajv.addSchema(this.#convert(schema), id);
    return id;
  }

  #convertAt(container: object, key: string): Mapping {
    return this.#convert(this.#source.mapAt(container, key));
  }

  #convert(schema: Mapping): Mapping {
    this.#source.checkFields(schema, keywords);
    const { nullable, allOf, anyOf, oneOf, ...converted } = this.#constraintsOf(schema);
    if ("properties" in schema) {
      const fields = this.#source.mapAt(schema, "properties");
      converted.properties = Object.fromEntries(Object.keys(fields).map((key) => [key, this.#convertAt(fields, key)]));
    }
    for (const key of ["items", "not", "additionalProperties"].filter((each) => each in schema)) {
      const isFlag = key === "additionalProperties" && typeof schema[key] === "boolean";
      converted[key] = isFlag ? schema[key] : this.#convertAt(schema, key);
    }
    // As in Sveltos, a null is refused even where no type is given. It would otherwise satisfy `required`.
    if (Object.keys(converted).length > 0) converted.type ??= types;

    const each = (list: unknown): Mapping[] => Object.keys(list ?? []).map((key) => this.#convertAt(list as [], key));
    const parts = each(allOf);
    if ("$ref" in schema) parts.push({ $ref: this.#idOf(this.#source.targetOf(schema)) });
    for (const [title, choices] of Object.entries({ anyOf, oneOf })) {
      // Negated twice, a choice fails as one error, instead of with demands from every branch that contradict each other.
      if (choices) parts.push({ title, not: { not: { [title]: each(choices) } } });
    }
    if (parts.length > 0) converted.allOf = parts;
    return nullable ? { if: { type: "null" }, else: converted } : converted;
  }

  #constraintsOf(schema: Mapping): Mapping {
    const found: Mapping = {};
    for (const [key, [wanted, fits]] of Object.entries(constraints)) {
      if (!(key in schema)) continue;
      if (!fits(schema[key])) throw this.#source.fault(schema, key, `A keyword has the wrong value. Give ${wanted}.`);
      found[key] = schema[key];
    }
    if (typeof found.pattern === "string") compilePattern(asRe2(found.pattern), this.#source.lineOf(schema, "pattern"));
    for (const [flag, limit] of Object.entries({ exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" })) {
      if (typeof found[flag] !== "boolean") continue;
      if (found[flag] && !(limit in found)) throw this.#source.fault(schema, flag, `This needs a ${limit}. Add one.`);
      if (found[flag]) found[flag] = found[limit];
      Reflect.deleteProperty(found, schema[flag] ? limit : flag);
    }
    return found;
  }
}
