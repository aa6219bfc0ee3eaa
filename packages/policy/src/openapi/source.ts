import { unescape } from "node:querystring";
import type { Document } from "../manifests/documents.ts";
import { isMapping, type Mapping } from "../mapping.ts";
import { PolicyFault } from "../outcome.ts";

/** One OpenAPI document as it was written: its parts, its references, and faults that name their line. */
export class Source {
  readonly root: Mapping;
  readonly lineOf: Document["lineOf"];

  constructor({ value, line, lineOf }: Document) {
    if (!isMapping(value) || !/^3(\.|$)/.test(String(value.openapi))) {
      throw new PolicyFault(line, 'This is not an OpenAPI 3 document. Begin it with "openapi: 3.0.0".');
    }
    this.root = value;
    this.lineOf = lineOf;
    this.#checkReferences(value);
  }

  fault(container: object, key: string, message: string, detail?: string): PolicyFault {
    return new PolicyFault(this.lineOf(container, key), message, detail);
  }

  /** A field that is misspelt would drop its rule unseen. */
  checkFields(part: Mapping, known: readonly string[]): void {
    const unknown = Object.keys(part).find((key) => !known.includes(key) && !key.startsWith("x-"));
    if (unknown === undefined) return;
    const message = "OpenAPI 3.0 has no such keyword here. Correct its spelling or its indentation.";
    throw this.fault(part, unknown, message, `Found: ${unknown}`);
  }

  /** The map under a key, as it stands. */
  mapAt(container: object, key: string): Mapping {
    const value = (container as Mapping)[key];
    if (isMapping(value)) return value;
    throw this.fault(container, key, 'A map is needed here. Write it as "key: value" lines.');
  }

  /** The map under a key or the one that it refers to, which is empty if the key is absent. */
  partAt(container: object, key: string, known?: readonly string[]): Mapping {
    if (!Object.hasOwn(container, key)) return {};
    const seen = new Set<Mapping>();
    let part = this.mapAt(container, key);
    for (; "$ref" in part; part = this.targetOf(part)) {
      if (seen.has(part)) throw this.fault(part, "$ref", "A $ref leads back to itself. Point it at a definition.");
      this.checkFields(part, ["$ref", "summary", "description"]);
      seen.add(part);
    }
    if (known) this.checkFields(part, known);
    return part;
  }

  targetOf(reference: Mapping): Mapping {
    const pointer = String(reference.$ref);
    const refuse = (message: string): PolicyFault => this.fault(reference, "$ref", message, `Found: ${pointer}`);
    if (typeof reference.$ref !== "string") throw refuse("A $ref is not text. Quote it, since # begins a comment.");
    if (!pointer.startsWith("#")) throw refuse("A $ref leads outside the document. Copy its target into components.");
    let target: unknown = this.root;
    for (const step of pointer.split("/").slice(1)) {
      const key = keyOf(unescape(step));
      target = typeof target === "object" && target && Object.hasOwn(target, key) && (target as Mapping)[key];
    }
    if (pointer.startsWith("#/") && isMapping(target)) return target;
    throw refuse("A $ref names nothing in the document. Correct it, or define its target.");
  }

  /** Also in the parts that check nothing, so that no outside reference seems to work. */
  #checkReferences(value: unknown): void {
    if (typeof value !== "object" || value === null) return;
    if (isMapping(value) && typeof value.$ref === "string") this.targetOf(value);
    for (const [key, inner] of Object.entries(value)) if (key !== "example") this.#checkReferences(inner);
  }
}

/** A step of a JSON pointer. */
export const keyOf = (step: string): string => step.replaceAll("~1", "/").replaceAll("~0", "~");
