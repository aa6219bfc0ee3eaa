import { z } from "zod";

export const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

export const int32 = (description: string): z.ZodOptional<z.ZodInt32> =>
  z.int32().optional().meta({ description, format: "int32" });

export const timestamp = z.string().meta({ format: "date-time" });

/** Rules that the API server checks at `kubectl apply`, for `.meta()`. */
export function rules(...list: [rule: string, message: string][]): Record<string, unknown> {
  return { "x-kubernetes-validations": list.map(([rule, message]) => ({ rule, message })) };
}

/** The reference pages list the fields of a schema that several kinds share once, under this name. */
export const sharedAs = (name: string): Record<string, unknown> => ({ "x-ingot-shared": name });

export const objectName = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/);

export const reference = (kind: string): z.ZodObject<{ name: z.ZodString }> =>
  z.object({ name: objectName.describe(`The ${kind}'s name.`) });

export const dataKey = z
  .string()
  .max(253)
  .regex(/^[-._a-zA-Z0-9]+$/);

export const secretKeyRef = z.object({
  name: objectName.describe("The Secret's name."),
  key: dataKey.default("value").describe("The key that holds the config."),
});

export const objectReference = z
  .object({
    apiVersion: text("API version of the object."),
    kind: text("Kind of the object."),
    name: text("Name of the object."),
    namespace: text("Namespace of the object. Ignored for cluster-scoped kinds."),
    uid: text("UID of the object."),
    resourceVersion: text("Ignored."),
    fieldPath: text("Ignored."),
  })
  .meta({ "x-kubernetes-map-type": "atomic", ...sharedAs("ObjectReference") });

/** Sidero's CRDs take any word in a condition. One stored there must not keep the services from writing the list. */
const word = <T extends string>(): z.ZodType<T> => z.string() as z.ZodType as z.ZodType<T>;

export const conditions = z
  .array(
    z
      .object({
        type: z.string().describe("What the condition is about."),
        status: word<"True" | "False" | "Unknown">().describe("Whether it holds: True, False or Unknown."),
        lastTransitionTime: timestamp.describe("When the status last changed."),
        reason: z.string().min(1).max(256).optional().describe("A stable word for programs."),
        message: z.string().min(1).max(10_240).optional().describe("The cause and the remedy, for people."),
        severity: word<"Error" | "Warning" | "Info">()
          .optional()
          .describe("How much a False status matters: Error, Warning or Info."),
        observedGeneration: z.int().optional().describe("The generation that the condition describes."),
      })
      .meta(sharedAs("Condition")),
  )
  .optional();

export const addresses = z
  .array(
    z
      .object({
        type: z.string().describe("InternalIP or Hostname."),
        address: z.string().describe("The address."),
      })
      .meta(sharedAs("Address")),
  )
  .optional();

export const failure = z.object({
  reason: z.string().describe("A stable word for programs."),
  message: z.string().describe("The cause and the remedy, for people."),
});

export const configPatch = z
  .object({
    op: z.enum(["add", "remove", "replace", "copy", "move", "test"]).describe("The RFC 6902 operation."),
    path: z.string().describe("JSON Pointer to the place that the operation acts on."),
    from: text("JSON Pointer to the source of a copy or move."),
    value: z
      .unknown()
      .optional()
      .meta({ description: "Any JSON value.", nullable: true, "x-kubernetes-preserve-unknown-fields": true }),
  })
  .meta(sharedAs("ConfigPatch"));

export const bootFromDiskMethods = ["ipxe-exit", "http-404", "ipxe-sanboot"] as const;

/** What a Server and its class can both say about booting and config. */
export const bootSettings = {
  environmentRef: objectReference
    .optional()
    .describe("The Environment to boot when allocated. A claim's beats the Server's, which beats the class's."),
  configPatches: z
    .array(configPatch)
    .optional()
    .describe("RFC 6902 patches to the machine's config. The class's are applied first, then the Server's."),
  strategicPatches: z
    .array(z.string())
    .optional()
    .describe(
      "Patches to a Talos config, each as YAML or JSON: a strategic merge patch, or a list of RFC 6902 operations. They follow the same object's configPatches.",
    ),
  bootFromDiskMethod: z
    .enum(["", ...bootFromDiskMethods])
    .optional()
    .describe("How iPXE hands over to the disk. The Server's beats the class's, which beats boot-service's flag."),
};

export type ConfigPatch = z.infer<typeof configPatch>;
export type ObjectReference = z.infer<typeof objectReference>;
export type BootFromDiskMethod = (typeof bootFromDiskMethods)[number];
