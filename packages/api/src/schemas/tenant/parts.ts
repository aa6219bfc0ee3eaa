import { z } from "zod";
import { rules, sharedAs } from "../common.ts";

type Json = Record<string, unknown>;

const anyObject = z.object({}).meta({ "x-kubernetes-preserve-unknown-fields": true }) as z.ZodType<Json>;

/** One of Kubernetes' own types. The API server checks it when the object that it goes into is written. */
export const passedOn = (description: string): z.ZodOptional<z.ZodType<Json>> =>
  anyObject.optional().describe(description);

export const passedOnList = (description: string): z.ZodOptional<z.ZodArray<z.ZodType<Json>>> =>
  z.array(anyObject).max(64).optional().describe(description);

/** A field of Kamaji's that Ingot does not honour. Left out of the schema, it would be dropped without a word. */
export const refused = (remedy: string): z.ZodOptional<z.ZodType<Json>> =>
  anyObject
    .optional()
    .meta({ description: `Refused. ${remedy}`, ...rules(["false", `is not supported. ${remedy.slice(0, -1)}`]) });

/** Unset is its fields' defaults. They are spelled out, since the API server checks a default against the rules as it stands. */
export const defaulted = <T extends z.ZodObject>(schema: T): z.ZodDefault<T> =>
  schema.default(schema.parse({}) as z.core.util.NoUndefined<z.output<T>>);

export const stringMap = z.record(z.string(), z.string()).optional();

export const additionalMetadata = z
  .object({ labels: stringMap.describe("More labels."), annotations: stringMap.describe("More annotations.") })
  .meta(sharedAs("AdditionalMetadata"))
  .optional();

export const port = z.int32().min(1).max(65_535).meta({ format: "int32" });

export const imagePart = z
  .string()
  .max(255)
  .regex(/^[-\w./:@]*$/)
  .optional();

export const extraArgs = z.array(z.string().max(4096)).max(100).optional();

export type AdditionalMetadata = z.infer<typeof additionalMetadata>;
