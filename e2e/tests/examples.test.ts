import { globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { Site } from "../src/site/index.ts";

const root = join(import.meta.dirname, "../..");
const read = (path: string): string => readFileSync(join(root, path), "utf8");

/** In the order of their references to one another. */
const manifests = [
  ...["subnet.yaml", "server.yaml", "class.yaml", "attestation.yaml"],
  ...["image.yaml", "environment.yaml", "claim.yaml", "pool.yaml"],
];

const usedElsewhere = {
  "cluster.yaml": "e2e/tests/addons/example.test.ts",
  "delivery.csv": "e2e/tests/delivery-sheets.test.ts",
  "user-data.yaml": "docs/tutorial.md",
};

const manifestsOf = (page: string): string[] =>
  [...read(page).matchAll(/^```yaml\n(apiVersion:.*?)^```/gms)].map(([, manifest]) => manifest);

let site: Site;

// Only the controller runs, which has the webhooks. No service may call the hosts and BMCs that the examples make up.
beforeAll(async () => {
  site = await Site.open({ services: ["controller"] });
  // A tenant is refused where there is no default store, which the chart would bring.
  await apply(manifestsOf("docs/datastores.md")[0].replace("name: postgres\n", "name: default\n"));
});
afterAll(() => site[Symbol.asyncDispose]());

const apply = (manifest: string, ...flags: string[]): Promise<string> =>
  site.stack.kubernetes.run(["apply", "--validate=strict", "--warnings-as-errors", ...flags, "-f", "-"], manifest);

const ready = (object: string, field: string): Promise<string> =>
  site.kubectl("get", object, "-o", `jsonpath={.status.conditions[?(@.type=="Ready")].${field}}`);

test("no file of examples/ is left out", () => {
  expect(readdirSync(join(root, "examples")).sort()).toEqual([...manifests, ...Object.keys(usedElsewhere)].sort());
  for (const [name, user] of Object.entries(usedElsewhere)) expect(read(user)).toContain(`examples/${name}`);
});

test("the webhooks judge what is applied here", async () => {
  const misspelt = read("examples/class.yaml").replace("memory.gib", "memory.gibs");
  await eventually(() => expect(apply(misspelt, "--dry-run=server")).rejects.toThrow("gibs"));
});

test.each(globSync("docs/*.md", { cwd: root }).filter((page) => manifestsOf(page).length > 0))(
  "the API server takes the manifests of %s",
  async (page) => {
    expect(await apply(manifestsOf(page).join("---\n"), "--dry-run=server")).toContain("(server dry run)");
  },
);

test.each(manifests)("%s is applied", async (name) => {
  expect(await apply(read(`examples/${name}`))).toMatch(/^(\S+ created\n?)+$/);
});

test("together they lack only the Image's file and an accepted server", async () => {
  await eventually(async () => {
    expect(await ready("subnet/rack-7", "status")).toBe("True");
    expect(await ready("server/r7-u12", "reason")).toBe("NotAccepted");
    expect(await ready("serverclaim/web", "reason")).toBe("NoServerAvailable");
    expect(await site.kubectl("get", "nodepool/workers", "-o", "jsonpath={.status.replicas}")).toBe("3");
  });
});
