import { expect, test } from "@jest/globals";
import { lastingPartOf } from "./hooks.ts";
import { deployment, manifest, testEngine } from "./testing/engine.ts";
import type { Manifest, Policy } from "./types.ts";

const engine = testEngine();
const hook = (object: Manifest, events: string): Manifest => ({
  ...object,
  metadata: { ...object.metadata, annotations: { "helm.sh/hook": events } },
});
const web = deployment("shop/web", {});
const fence = manifest("networking.k8s.io/v1", "NetworkPolicy", "shop/fence");
const namespace = manifest("v1", "Namespace", "shop");
const crd = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "mice.zoo.example");
const cel = (text: string): Policy => ({ language: "cel", text });
const lua = (body: string): Policy => ({ language: "lua", text: `function evaluate() ${body} end` });

test.each([
  [fence, "test", false],
  [fence, "pre-install", false],
  [fence, " , ", true],
  [namespace, "test", false],
  [namespace, "test, Pre-Install", true],
  [crd, "pre-delete", false],
  [crd, "post-upgrade", true],
  [{ ...namespace, apiVersion: "zoo.example/v1" }, "pre-install", false],
])("%j with the hook %j satisfies a rule for the bundle: %s", async (object, events, passes) => {
  const policy = cel(`// Ship it.\nobjects.exists(o, o.kind == "${object.kind}")`);
  expect(await engine.check(policy, { objects: [web, hook(object, events)] })).toEqual({
    violations: passes ? [] : [{ message: "Ship it." }],
  });
});

test("hooks are still judged, and each violation is listed once, at its place in the whole bundle", async () => {
  const policy = cel("// Never.\nobject.kind == ''\n---\n// Fence it.\nobject.kind != '' && size(objects) > 1");
  expect((await engine.check(policy, { objects: [hook(fence, "test"), web] })).violations).toEqual([
    { object: 0, message: "Never." },
    { object: 1, message: "Never." },
    { object: 1, message: "Fence it." },
  ]);
});

test("a fault without the hooks is a fault", async () => {
  const policy = lua("return {valid = resources[2].kind ~= ''}");
  const { fault } = await engine.check(policy, { objects: [web, hook(fence, "test")] });
  expect(fault?.message).toContain("nil value");
});

test("the run without hooks tells no Secret's data", async () => {
  const secret = manifest("v1", "Secret", "shop/login", { stringData: { password: "hunter2" } });
  const policy = lua("return {valid = #resources == 2, message = resources[1].stringData.password}");
  expect(await engine.check(policy, { objects: [secret, hook(fence, "test")] })).toEqual({
    violations: [{ message: "(masked)" }],
  });
});

test("a subject is derived once, and only if it has hooks", () => {
  const subject = { objects: [hook(fence, "test"), web], plurals: { "apps/Deployment": "deployments" } };
  expect(lastingPartOf(subject)).toEqual({ subject: { ...subject, objects: [web] }, indexes: [1] });
  expect(lastingPartOf(subject)).toBe(lastingPartOf(subject));
  expect(lastingPartOf({ objects: [web] })).toBeUndefined();
});
