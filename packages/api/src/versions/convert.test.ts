import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { jsonSchemaOf, type JsonSchema } from "../crds.ts";
import { definitions } from "../definitions.ts";
import { carriedAnnotation, carriedField } from "./carried.ts";
import { convert, withNewerFields } from "./convert.ts";

const runs = { seed: 20_261_225, numRuns: 200 };
const [v1alpha1, v1alpha2] = ["metal.sidero.dev/v1alpha1", "metal.sidero.dev/v1alpha2"];

const samples = ["", "a", "bond0", "52:54:00:00:00:01", "ab".repeat(32)];

/** Few distinct values, so that items of a list are often alike. */
function valuesOf(schema: JsonSchema): fc.Arbitrary<unknown> {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.minLength) return fc.constant("a");
  if (schema.pattern) return fc.constant(samples.find((each) => new RegExp(schema.pattern).test(each)));
  if (schema.type === "string") return fc.constantFrom("", "a", "b", 'é"\n');
  if (schema.type === "integer")
    return fc.constantFrom(...[0, 1, 623].filter((n) => n >= (schema.minimum ?? 0) && n <= (schema.maximum ?? n)));
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "array") return fc.array(valuesOf(schema.items), { minLength: schema.minItems, maxLength: 3 });
  if (schema.type !== "object") return fc.constantFrom(null, 1, "x", { a: [1] });
  if (schema.additionalProperties) return fc.dictionary(fc.constantFrom("k", "l"), fc.constant("v"));
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, valuesOf(field)]);
  // The API server fills in defaults before it converts.
  const defaulted = Object.keys(schema.properties ?? {}).filter((name) => "default" in schema.properties[name]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: [...(schema.required ?? []), ...defaulted] });
}

const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

function objectsOf(schema: JsonSchema, apiVersion: string, kind: string) {
  const metadata = fc.constantFrom({ name: "n" }, { name: "n", annotations: { "records.ingot.dev/holder": "{}" } });
  const { spec, status } = schema.properties;
  return fc
    .record({ metadata, spec: valuesOf(spec), status: valuesOf(status) }, { requiredKeys: ["metadata", "spec"] })
    .map((object) => asJson({ apiVersion, kind, ...object }));
}

/** Without what is empty, and with lists sorted: neither matters to an older version's own fields. */
function essence(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const kept = Object.entries(value)
    .map(([key, each]) => [key, essence(each)] as const)
    .filter(([, each]) => each !== undefined)
    .sort(([a], [b]) => a.localeCompare(b));
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? kept.map(([, each]) => JSON.stringify(each)).sort() : Object.fromEntries(kept);
}

describe.each(definitions.filter(({ older }) => older).map((each) => [each.kind.kind, each] as const))(
  "a %s",
  (kind, definition) => {
    const { group, version } = definition.kind;
    const [storedVersion, olderVersion] = [`${group}/${version}`, `${group}/${definition.older.name}`];
    const stored = objectsOf(jsonSchemaOf(definition), storedVersion, kind);
    const older = objectsOf(jsonSchemaOf(definition, definition.older), olderVersion, kind);

    test("comes back from the older version as it was, where it fits that version's schema", async () => {
      await fc.assert(
        fc.property(stored, (object) => {
          const before = asJson(object);
          const down = asJson(convert(object, olderVersion));
          expect(definition.older.spec.parse(down.spec)).toEqual(down.spec);
          expect(definition.older.status.optional().parse(down.status)).toEqual(down.status);
          expect(convert(down, storedVersion)).toEqual(before);
          expect(object).toEqual(before);
        }),
        runs,
      );
    });

    test("takes any edit through the older version, and stores nothing of the conversion", async () => {
      await fc.assert(
        fc.property(stored, older, (object, edit) => {
          const up = asJson(convert(withNewerFields(edit, convert(object, olderVersion)), storedVersion));
          expect(up).toEqual({
            ...edit,
            apiVersion: storedVersion,
            spec: definition.spec.parse(up.spec),
            status: definition.status.optional().parse(up.status),
          });
          const { spec, status } = convert(up, olderVersion);
          if (kind !== "MetalCluster") expect(essence([spec, status])).toEqual(essence([edit.spec, edit.status]));
          else if (edit.spec.apiEndpoints?.length) expect(spec.apiEndpoints).toEqual([edit.spec.apiEndpoints[0]]);
        }),
        runs,
      );
    });

    test("is converted whatever it holds", async () => {
      const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), valuesOf(jsonSchemaOf(definition).properties.spec));
      await fc.assert(
        fc.property(older, junk, junk, (object, spec, status) => {
          const annotations = { [carriedAnnotation]: JSON.stringify({ ingot: 1, spec, status, metadata: spec }) };
          const up = convert({ ...object, metadata: { name: "n", annotations } }, storedVersion);
          expect(up.metadata).toEqual({ name: "n" });
          expect(convert({ ...up, spec, status }, olderVersion).apiVersion).toBe(olderVersion);
        }),
        runs,
      );
    });
  },
);

const objectOf = (kind: string, apiVersion: string, spec: object, more: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "n" },
  spec,
  ...more,
});

describe("a Server", () => {
  const second = { manufacturer: "Intel", speed: 2 };
  const hardware = {
    system: { uuid: "u", family: "f" },
    compute: { processors: [{ manufacturer: "AMD", productName: "EPYC", speed: 1 }, second] },
    network: { interfaces: [{ mac: "02:00:00:00:00:01" }] },
  };
  const bmc = { endpoint: "bmc", pass: "hush", cipherSuite: 3 };
  const spec = { accepted: true, hardware, bmc, strategicPatches: ["a: b"] };
  const server = objectOf("Server", v1alpha2, spec, { status: { ready: true, phase: "Available" } });
  const down = convert(server, v1alpha1);

  test("shows its system and first processor, and its password only where it was", () => {
    expect(down.spec).toEqual({
      accepted: true,
      bmc: { endpoint: "bmc", pass: "hush" },
      system: { family: "f" },
      cpu: { manufacturer: "AMD", version: "EPYC" },
    });
    expect(JSON.stringify(down).match(/hush/g)).toHaveLength(1);
  });

  test("loses only what an edit removes", () => {
    expect(convert({ ...down, spec: { accepted: false, cpu: { version: "Opteron" } } }, v1alpha2).spec).toEqual({
      accepted: false,
      strategicPatches: ["a: b"],
      hardware: {
        ...hardware,
        system: { uuid: "u" },
        compute: { processors: [{ productName: "Opteron", speed: 1 }, second] },
      },
    });
  });

  test("ignores and drops what Sidero left in the annotation", () => {
    for (const left of [JSON.stringify(server), "{", ""]) {
      const metadata = { name: "n", annotations: { [carriedAnnotation]: left } };
      const up = convert(objectOf("Server", v1alpha1, { accepted: true }, { metadata }), v1alpha2);
      expect(up).toEqual(objectOf("Server", v1alpha2, { accepted: true }));
      expect(convert({ ...server, metadata }, v1alpha1)).toEqual(down);
    }
  });

  test.each([
    ["its newer fields", { spec: { ...spec, strategicPatches: ["é".repeat(150_000)] } }],
    ["its other annotations", { metadata: { name: "n", annotations: { big: "x".repeat(262_000) } } }],
  ])("carries in a field when %s are large", (_, change) => {
    const large = { ...server, ...change };
    const converted = convert(large, v1alpha1);
    expect(converted.metadata).toEqual(large.metadata);
    expect(convert(withNewerFields({ ...converted, [carriedField]: undefined }, converted), v1alpha2)).toEqual(large);
  });

  test("that is created from a copy keeps the spec but no status, and may not smuggle in an invalid one", () => {
    expect(convert(withNewerFields({ ...down, status: {} }, undefined), v1alpha2)).toEqual({ ...server, status: {} });
    const forged = { ...down, [carriedField]: '{"ingot":1,"spec":{"strategicPatches":5}}' };
    expect(() => withNewerFields(forged, undefined)).toThrow("invalid spec.strategicPatches");
  });

  test("has no other version", () => {
    expect(() => convert(server, "metal.sidero.dev/v1")).toThrow("Ingot has no Server in metal.sidero.dev/v1.");
  });
});

describe("a ServerClass's qualifiers", () => {
  const [a, b, c] = ["a", "b", "c"].map((manufacturer) => ({ manufacturer }));
  const memory = { totalSize: "8 GB" };
  const cpu = (processor: object) => ({ compute: { processors: [processor] } });

  test.each([
    ["become one entry each, systems first", [], { cpu: [b], systemInformation: [a] }, [{ system: a }, cpu(b)]],
    ["are edited in place", [{ system: a, memory }], { systemInformation: [b] }, [{ system: b, memory }]],
    [
      "keep their newer fields when reordered",
      [{ system: a, memory }, { system: b }],
      { systemInformation: [c, b, a] },
      [{ system: c }, { system: b }, { system: a, memory }],
    ],
    [
      "stay ANDed",
      [{ system: a, ...cpu(b) }],
      { systemInformation: [a], cpu: [c, b] },
      [cpu(c), { system: a, ...cpu(b) }],
    ],
    ["go with their whole entry", [{ system: a, memory }, { system: b }], { systemInformation: [b] }, [{ system: b }]],
    ["leave the newer fields when the last goes", [{ system: a, memory }], undefined, [{ memory }]],
    ["leave entries that they cannot show", [{ memory }], { cpu: [a] }, [cpu(a), { memory }]],
    ["can all be removed", [{ system: a }, cpu(b)], {}, undefined],
  ])("%s", (_, hardware, qualifiers, expected) => {
    const down = convert(objectOf("ServerClass", v1alpha2, { qualifiers: { hardware } }), v1alpha1);
    expect(convert({ ...down, spec: { qualifiers } }, v1alpha2).spec).toEqual({ qualifiers: { hardware: expected } });
  });
});

describe("Cluster API's kinds", () => {
  const [older, stored] = ["v1alpha2", "v1alpha3"].map((name) => `infrastructure.cluster.x-k8s.io/${name}`);
  const [one, two] = [1, 2].map((port) => ({ host: "h", port }));
  const status = { ready: true, apiEndpoints: [two] };

  test("a MetalCluster takes its endpoint from the spec, or else the status, and fills both", () => {
    const up = (spec: object) => convert(objectOf("MetalCluster", older, spec, { status }), stored);
    expect(up({ apiEndpoints: [one, two] }).spec).toEqual({ controlPlaneEndpoint: one });
    expect(up({}).spec).toEqual({ controlPlaneEndpoint: two });
    const down = convert(up({}), older);
    expect([down.spec, down.status]).toEqual([{ apiEndpoints: [two] }, status]);
    expect(convert({ ...down, spec: {} }, stored).spec).toEqual({});
  });

  test("a MetalMachine's failure is called an error", () => {
    const machine = objectOf("MetalMachine", stored, {}, { status: { failureReason: "r", failureMessage: "m" } });
    expect(convert(machine, older).status).toEqual({ ready: false, errorReason: "r", errorMessage: "m" });
  });
});
