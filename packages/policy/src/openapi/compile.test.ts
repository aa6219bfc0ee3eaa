import { describe, expect, test } from "@jest/globals";
import { deployment, manifest, openApi, operation, testEngine } from "../testing/engine.ts";
import type { Manifest } from "../types.ts";

const engine = testEngine();
const deployments = "/apis/apps/v1/namespaces/{namespace}/deployments";
const web = deployment("shop/web", { replicas: 2 });
const needs = (field: string): object => ({ required: [field] });

async function check(text: string, objects: Manifest[], plurals?: Record<string, string>): Promise<string[]> {
  const { violations, fault } = await engine.check({ language: "openapi", text }, { objects, plurals });
  expect(fault).toBeUndefined();
  return violations.map(({ object, message }) => `${String(object)}: ${message}`);
}

describe("paths", () => {
  const ingress = manifest("networking.k8s.io/v1", "Ingress", "shop/web");
  const networking = "/apis/networking.k8s.io/v1/namespaces/{n}";
  const roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
  const role = (key: string): Manifest => manifest("rbac.authorization.k8s.io/v1", "ClusterRole", key);

  test.each([
    [deployments, web, true],
    [`${deployments}/{name}`, web, true],
    [`${deployments}/db`, web, false],
    ["/apis/apps/v1/namespaces/sh{rest}/deployments/", web, true],
    ["/apis/{group}/{version}/namespaces/{n}/{plural}", web, true],
    ["/apis/{group}/{version}/{plural}", web, false],
    ["/apis/apps/v2/namespaces/{n}/deployments", web, false],
    ["/api/v1/namespaces/{n}/deployments", web, false],
    ["/apis/apps/v1/namespaces/default/deployments", web, false],
    ["/apis/apps/v1/namespaces/default/deployments", deployment("web", {}), true],
    [roles, role("admin"), true],
    [roles, role("stray/admin"), true],
    ["/api/v1/namespaces/{name}", manifest("v1", "Namespace", "shop"), true],
    ["/api/v1/namespaces/{name}", manifest("v1", "Pod", "shop/web"), false],
    [`${networking}/ingresses`, ingress, true],
    [`${networking}/ingresss`, ingress, true],
    [`${networking}/networkpolicies`, { ...ingress, kind: "NetworkPolicy" }, true],
    [`${networking}/gateways`, { ...ingress, kind: "Gateway" }, true],
    ["/api/v1/namespaces/{n}/endpoints", manifest("v1", "Endpoints", "shop/web"), true],
  ])("%s and %j: %s", async (path, object, matches) => {
    expect(await check(openApi({ [path]: needs("x") }), [object])).toEqual(matches ? ["0: x is required"] : []);
  });

  test("a plural comes from the cluster, or from a CRD in the bundle", async () => {
    const text = openApi({ "/apis/zoo.example/v1/mice": needs("x") });
    const mouse = manifest("zoo.example/v1", "Mouse", "one");
    const spec = { group: "zoo.example", names: { kind: "Mouse", plural: "mice" } };
    const crd = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "mice.zoo.example", { spec });
    expect(await check(text, [mouse])).toEqual([]);
    expect(await check(text, [mouse], { "zoo.example/Mouse": "mice" })).toEqual(["0: x is required"]);
    expect(await check(text, [mouse, crd])).toEqual(["0: x is required"]);
  });

  test("every path of every document is tried on every object, and each complaint is listed once", async () => {
    const first = openApi({ "/api/v1/pods": needs("a"), [deployments]: { required: ["b", "c"] } });
    const second = openApi({ [deployments]: needs("c"), [`${deployments}/{name}`]: needs("d") });
    expect(await check(`# Two.\n${first}\n---\n---\n${second}`, [web, web])).toEqual(
      [0, 1].flatMap((index) => ["b", "c", "d"].map((field) => `${index}: ${field} is required`)),
    );
  });

  test.each([
    [["post", "patch", "put"], "put"],
    [["post", "patch"], "patch"],
    [["get", "post"], "post"],
  ])("of %j, %s counts", async (methods, chosen) => {
    const item = Object.fromEntries(methods.map((method) => [method, operation(needs(method))]));
    expect(await check(openApi({}, { paths: { [deployments]: item } }), [web])).toEqual([`0: ${chosen} is required`]);
  });

  const named = { parameters: [{ in: "path", name: "namespace", schema: { pattern: "^x" } }] };
  const badName = '0: metadata.namespace must match pattern "^x"';

  test.each([
    [{ put: { responses: {} } }, []],
    [{ ...named, put: {}, patch: {} }, [badName]],
    [{ put: named }, [badName]],
  ])("%j does not hide a post's schema", async (item, others) => {
    const paths = { [deployments]: { ...item, post: operation(needs("x")) } };
    expect(await check(openApi({}, { paths }), [web])).toEqual([...others, "0: x is required"]);
  });

  test("subresources, and paths without a schema, are passed over", async () => {
    const paths = {
      [deployments]: { ...named, post: {} },
      [`${deployments}/{name}/scale`]: { put: operation(needs("x")) },
      "/api/v1/namespaces/{n}/pods/{name}/proxy/{path}": { post: operation(needs("x")) },
      "/healthz": { post: {} },
    };
    expect(await check(openApi({}, { paths }), [web])).toEqual([badName]);
  });

  test("parameters constrain the name and the namespace", async () => {
    const parameter = (name: string, pattern: string): object => ({ in: "path", name, schema: { pattern } });
    const item = {
      parameters: [parameter("namespace", "^shop$"), parameter("name", "overridden")],
      put: { parameters: [{ $ref: "#/components/parameters/name" }, { in: "query", name: "dryRun" }] },
    };
    const components = { parameters: { name: parameter("name", "^w") } };
    const text = openApi({}, { paths: { [`${deployments}/{name}`]: item }, components });
    expect(await check(text, [web, deployment("db", {})])).toEqual([
      '1: metadata.namespace must match pattern "^shop$"',
      '1: metadata.name must match pattern "^w"',
    ]);
  });
});

const tree = { properties: { size: { maximum: 1 }, child: { $ref: "#/components/schemas/a~1tree" } } };

test.each<[string, object, unknown, string[]]>([
  ["an omitted field passes", { properties: { replicas: { minimum: 3 } } }, {}, []],
  ["unless it is required", needs("replicas"), {}, ["spec.replicas is required"]],
  ["an inherited name is no field", needs("constructor"), {}, ["spec.constructor is required"]],
  ["null is no value", { minimum: 3 }, null, ["spec must not be null"]],
  ["nullable allows null", { type: "string", enum: ["a"], nullable: true }, null, []],
  ["nullable allows no more", { enum: ["a"], nullable: true }, "b", ['spec must be one of ["a"]']],
  ["an exclusive minimum", { minimum: 3, exclusiveMinimum: true }, 3, ["spec must be > 3"]],
  ["an inclusive maximum", { maximum: 3, exclusiveMaximum: false }, 4, ["spec must be <= 3"]],
  ["int32", { type: "integer", format: "int32" }, 2 ** 31, ['spec must match format "int32"']],
  ["annotations", { format: "int-or-string", example: { $ref: "x" }, "x-note": 1, default: 1, title: "t" }, "a", []],
  ["a keyword of another type", { type: "string", minimum: 1 }, "a", []],
  ["RE2's flags", { pattern: "(?i)^\\u0041$" }, "a", []],
  ["a catastrophic pattern", { pattern: "^(a+)+$" }, `${"a".repeat(64)}!`, ['spec must match pattern "^(a+)+$"']],
  ["anyOf", { anyOf: [needs("a"), needs("b")] }, {}, ["spec must match at least one schema of anyOf"]],
  ["oneOf", { oneOf: [{ minimum: 1 }, { minimum: 2 }] }, 3, ["spec must match exactly one schema of oneOf"]],
  ["not", { not: { pattern: ":latest$" } }, "a:latest", ["spec must not match the schema of not"]],
  ["allOf", { allOf: [needs("a"), needs("b")] }, {}, ["spec.a is required", "spec.b is required"]],
  ["items", { items: { additionalProperties: false } }, [{}, { "a/b": 1 }], ['spec[1]["a/b"] is not allowed']],
  ["a recursive $ref", tree, { child: { child: { size: 2 } } }, ["spec.child.child.size must be <= 1"]],
])("%s", async (_, schema, spec, messages) => {
  const text = openApi(
    { [deployments]: { properties: { spec: schema } } },
    { components: { schemas: { "a/tree": tree } } },
  );
  expect(await check(text, [{ ...web, spec }])).toEqual(messages.map((message) => `0: ${message}`));
});

const withSchema = (line: string): string => `openapi: 3.0.3
paths:
  ${deployments}:
    post:
      requestBody:
        content:
          application/json:
            schema:
              description: A rule.
              ${line}
`;
const valid = withSchema("type: object");
const misspelt = (path: string): string => `  ${path}: ${JSON.stringify({ post: operation(needs("x")) })}`;

test.each([
  ["nothing", "# none\n---\n", 1, "is empty"],
  ["bad YAML", withSchema("a: b: c"), 10, "not valid YAML"],
  ["a manifest", `${valid}---\nkind: Pod`, 12, "not an OpenAPI 3 document"],
  ["a repeated key", withSchema("description: Again."), 10, "repeated"],
  ["a misspelt keyword", withSchema("minimun: 3"), 10, "minimun"],
  ["a misspelt keyword in an unused schema", `${valid}components:\n  schemas:\n    A: {typ: x}`, 13, "typ"],
  ["a misspelt field", valid.replace("requestBody", "requestbody"), 5, "requestbody"],
  ["a keyword's wrong value", withSchema("required: true"), 10, "a list of field names"],
  ["an unknown type", withSchema("type: int"), 10, "one of array"],
  ["an exclusive bound of nothing", withSchema("exclusiveMinimum: true"), 10, "needs a minimum"],
  ["a look-ahead", withSchema("pattern: (?!a)"), 10, "RE2"],
  ["a $ref to a URL", withSchema("$ref: https://schemas.invalid/a.json#/A"), 10, "outside"],
  ["a $ref to a file", withSchema("$ref: other.yaml"), 10, "outside"],
  ["an unused outside $ref", `${valid}      responses: {200: {$ref: other.yaml}}`, 11, "outside"],
  ["a $ref to nothing", withSchema("$ref: '#/components/schemas/A'"), 10, "names nothing"],
  ["an unquoted $ref", withSchema("$ref: #/components/schemas/A"), 10, "Quote it"],
  ["a circular $ref", "openapi: 3.0.0\npaths:\n  /a: {$ref: '#/paths/~1a'}", 3, "back to itself"],
  ["a parameter of no path", `${valid}      parameters: [{in: path, name: ns}]`, 11, "not in its path"],
  ["no paths", "openapi: 3.0.0", 1, "No path"],
  ["only reads", valid.replace("post", "get"), 2, "No path"],
  ["a path of no object", valid.replace("/apis/", "/api/"), 3, "No object can match"],
  ["a kind for a plural", valid.replace("deployments", "Deployment"), 3, "No object can match"],
  [
    "a misspelt path beside a good one",
    valid + misspelt(deployments.replace("namespaces", "namespace")),
    11,
    "No object",
  ],
  ["a misspelt subresource", valid + misspelt(`${deployments}/{name}/scales`), 11, "No object"],
  ["a subresource of no object", valid + misspelt("/apis/apps/deployments/{name}/scale"), 11, "No object"],
  ["Lua", "# A note.\nfunction evaluate()\n  return {valid = true}\nend", 2, "looks like Lua"],
  ["no schema", `openapi: 3.0.0\npaths:\n  ${deployments}: {post: {}}`, 2, "No path"],
])("%s is a fault", async (_, text, line, words) => {
  const fault = { line, message: expect.stringContaining(words) };
  expect(await engine.lint({ language: "openapi", text })).toEqual(fault);
  expect(await engine.check({ language: "openapi", text }, { objects: [web] })).toEqual({ violations: [], fault });
});
