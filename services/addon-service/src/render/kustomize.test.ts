import { expect, test } from "@jest/globals";
import { kustomizeJob } from "./kustomize.ts";

function jobFor(kustomization: string, more: Record<string, string> = {}) {
  const texts = { "prod/kustomization.yaml": kustomization, "prod/a.yaml": "", ...more };
  const files = new Map(Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)]));
  return kustomizeJob({ label: "ConfigMap a/b", files, keys: [], digest: "", confidential: false, path: "prod" });
}

test.each([
  "resources: [https://git.example/a.yaml]",
  "resources: [git.example/team/repository//base?ref=v1]",
  "Resources: ['git@git.example:team/repository']",
  "components: [../../outside]",
  "bases: [/etc]",
  "patches: [{ path: 'https://git.example/patch.yaml' }]",
  "configMapGenerator: [{ name: a, files: ['key=http://git.example/a'] }]",
  "resources: [../base]",
])("%s is refused, since it leads out of the source", (kustomization) => {
  expect(() => jobFor(kustomization, { "base/kustomization.yml": "resources: [../../outside]" })).toThrow(
    "is not in that source",
  );
});

const plugin = (path: string) => `apiVersion: builtin\nkind: PatchTransformer\nmetadata: { name: a }\npath: ${path}\n`;

test.each([
  ["in a file", "plugin.yaml"],
  ["in place", plugin("http://git.example/patch")],
  ["that a folder builds", "../base"],
])("a plugin's settings %s cannot name a URL", (_, entry) => {
  const files = { "prod/plugin.yaml": plugin("http://git.example/patch"), "base/kustomization.yaml": "{}" };
  expect(() => jobFor(JSON.stringify({ transformers: [entry] }), files)).toThrow("or names a URL");
  expect(jobFor("transformers: [plugin.yaml]", { "prod/plugin.yaml": plugin("a.yaml") }).args).toContain("build");
});

test("a URL that is only text is let be, and so is a circle, which kustomize reports", () => {
  const kustomization = "resources: [a.yaml, .]\ncommonAnnotations: { home: 'https://docs.example' }";
  expect(jobFor(kustomization).args).toEqual(["build", "./source/prod"]);
});
