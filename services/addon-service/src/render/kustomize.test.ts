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

test("a URL that is only text is let be, and so is a circle, which kustomize reports", () => {
  const kustomization = "resources: [a.yaml, .]\ncommonAnnotations: { home: 'https://docs.example' }";
  expect(jobFor(kustomization).args).toEqual(["build", "./source/prod"]);
});
