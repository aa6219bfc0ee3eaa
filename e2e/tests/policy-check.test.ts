import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempDir } from "@ingot/local-cluster";
import { afterAll, expect, test } from "@jest/globals";
import { ingotCommand } from "../src/site/command.ts";

const folder = tempDir();
afterAll(() => folder[Symbol.asyncDispose]());

const deployment = (name: string, replicas: number): string =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: ${name}, namespace: shop}\nspec: {replicas: ${replicas}}\n`;
const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" } };

const files = {
  "good.yaml": deployment("web", 3),
  "app/web.yaml": `\ufeff---\n---\n${deployment("web", 3)}---\n${deployment("db", 1)}`.replaceAll("\n", "\r\n"),
  "app/more/list.json": JSON.stringify({ kind: "List", items: [service] }),
  "app/README.md": "Not a manifest.",
  "empty.yaml": "# Nothing yet.\n",
  "torn.yaml": `${deployment("web", 3)}\tx: 1\n`,
  "replicas.cel": '// Run three replicas.\nobject.kind != "Deployment" || object.spec.replicas >= 3\n',
  "service.lua": `function evaluate()
    for _, each in ipairs(resources) do
      if each.kind == "Service" then return {valid = true} end
    end
    return {valid = false, message = "Add a Service."}
  end`,
  "app/replicas.yml": `openapi: 3.0.0
paths:
  /apis/apps/v1/namespaces/{namespace}/deployments:
    post:
      requestBody:
        content:
          application/json:
            schema: {properties: {spec: {properties: {replicas: {minimum: 3}}}}}`,
  "broken.lua": "function evaluate()\n  return = 1\nend",
  "lua_policy.yaml": "function evaluate()\n  return {valid = true}\nend",
  "label.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  labels:\n    app: a\n    version: 1.0\n",
  "never.cel": '// No.\nobject.kind == ""',
  "homeless.cel": "// Give it a namespace.\nhas(object.metadata.namespace)",
  "rule.rego": "package main",
};
for (const [name, text] of Object.entries(files)) {
  mkdirSync(dirname(join(folder.path, name)), { recursive: true });
  writeFileSync(join(folder.path, name), text);
}
symlinkSync("..", join(folder.path, "app/more/up"));

/** With an empty environment, so that no kubeconfig can be found. */
function check(args: string, input = ""): { code: number | null; out: string; err: string } {
  const [node, main] = ingotCommand;
  const options = { cwd: folder.path, env: {}, input, encoding: "utf8", timeout: 100_000 } as const;
  const { status, stdout, stderr } = spawnSync(node, [main, "policy", "check", ...args.split(" ")], options);
  return { code: status, out: stdout, err: stderr };
}

const all = "--policy replicas.cel --policy service.lua --policy app/replicas.yml";

test("files and standard input form one bundle, which passes", () => {
  expect(check(`${all} good.yaml -`, JSON.stringify(service))).toEqual({
    code: 0,
    out: "",
    err: "Checked 2 objects: no violations.\n",
  });
});

test("a folder's manifests are read once each, and every violation is listed with its place", () => {
  expect(check(`${all} app app/web.yaml`)).toEqual({
    code: 1,
    out:
      "app/web.yaml:8: Deployment shop/db: Run three replicas. (replicas.cel)\n" +
      "app/web.yaml:8: Deployment shop/db: spec.replicas must be >= 3 (app/replicas.yml)\n",
    err: "Checked 3 objects: 2 violations.\n",
  });
});

test.each([
  ["--policy broken.lua good.yaml", "broken.lua:2: This is not valid Lua."],
  ["--policy empty.yaml good.yaml", "empty.yaml:1: The policy is empty."],
  ["--policy absent.cel good.yaml", "absent.cel: There is no such file."],
  ["--policy rule.rego good.yaml", "rule.rego: The policy's language is not known. Give a file named .lua"],
  ["--policy replicas.cel good.yaml torn.yaml", "torn.yaml:5: This is not valid YAML"],
  ["--policy replicas.cel good.yaml absent.yaml", "absent.yaml: There is no such file."],
  ["--policy replicas.cel empty.yaml -", "There are no objects in empty.yaml, -."],
  ["--policy lua_policy.yaml good.yaml", "rename the file to .lua"],
  ["--policy replicas.cel label.yaml", "label.yaml:7: A value in metadata.labels is not text."],
  ["--policy replicas.cel label.yaml", "in quotes. Key: version"],
  ["--policy replicas.cel -n Shop good.yaml", "A namespace has up to 63 lower-case letters"],
  ["--policy replicas.cel", "missing required argument"],
  ["good.yaml", "required option '--policy <FILE>'"],
])("%s exits with 2", (args, words) => {
  expect(check(args)).toEqual({ code: 2, out: "", err: expect.stringContaining(words) });
});

test("a broken policy wins over violations, which are still listed", () => {
  const { code, out } = check("--policy broken.lua --policy service.lua good.yaml");
  expect({ code, out }).toEqual({ code: 2, out: "bundle: Add a Service. (service.lua)\n" });
});

test("-n gives its namespace to the objects that lack one and can have one", () => {
  const object = (apiVersion: string, kind: string, spec?: object): object => ({ ...service, apiVersion, kind, spec });
  const crd = (kind: string, scope: string): object =>
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", { group: "zoo.example", names: { kind }, scope });
  const input = JSON.stringify([
    ...[service, object("v1", "Node"), crd("Cage", "Cluster"), crd("Node", "Namespaced")],
    ...[object("zoo.example/v1", "Cage"), object("zoo.example/v1", "Node")],
  ]);
  const refused = (args: string): string => (check(args, input).out.match(/(?<=:1: )[^:]+/g) ?? []).join(", ");
  const clusterScoped = "Node web, CustomResourceDefinition web, CustomResourceDefinition web, Cage web";
  expect(refused("--policy homeless.cel -")).toBe(`Service web, ${clusterScoped}, Node web`);
  expect(refused("--policy homeless.cel --namespace zoo -")).toBe(clusterScoped);
  expect(refused("--policy never.cel -n zoo - good.yaml")).toBe(
    `Service zoo/web, ${clusterScoped}, Node zoo/web, Deployment shop/web`,
  );
});

test("-o json gives the whole report", () => {
  const { code, out } = check("-o json --policy replicas.cel --policy broken.lua -", deployment("db", 1));
  const object = { apiVersion: "apps/v1", kind: "Deployment", namespace: "shop", name: "db" };
  expect(code).toBe(2);
  expect(JSON.parse(out)).toEqual({
    passed: false,
    objects: 1,
    violations: [{ file: "(stdin)", line: 1, object, policy: "replicas.cel", message: "Run three replicas." }],
    errors: [{ file: "broken.lua", line: 2, message: expect.stringContaining("not valid Lua") }],
  });
});
