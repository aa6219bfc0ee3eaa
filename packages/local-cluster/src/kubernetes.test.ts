import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { eventually, startKubernetes, tempDir, type LocalKubernetes } from "./index.ts";

const temp = tempDir();
// Longer than the path of a unix socket may be.
const dir = join(temp.path, "a folder with spaces ".repeat(6));
let cluster: LocalKubernetes;

beforeAll(async () => {
  cluster = await startKubernetes({ dir, audit: true });
});

afterAll(async () => {
  await cluster[Symbol.asyncDispose]();
  await temp[Symbol.asyncDispose]();
});

const widgets = (type: string) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.test.example" },
  spec: {
    group: "test.example",
    scope: "Cluster",
    names: { kind: "Widget", plural: "widgets" },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type } } }],
  },
});

test("serves a CRD as soon as it is applied, and explains one that is wrong", async () => {
  await expect(cluster.applyCrds([widgets("gadget")])).rejects.toThrow(/422.*gadget/s);
  await cluster.applyCrds([widgets("object")]);
  await cluster.applyCrds([widgets("object")]);
  const widget = JSON.stringify({ apiVersion: "test.example/v1", kind: "Widget", metadata: { name: "one" } });
  expect(await cluster.run(["create", "--validate=false", "-f", "-"], widget)).toBe(
    "widget.test.example/one created\n",
  );
});

test("a failing kubectl gives its own words", async () => {
  await expect(cluster.run(["get", "configmap", "absent"])).rejects.toThrow('configmaps "absent" not found');
});

test("audits writes, without their content, and not reads", async () => {
  await cluster.run(["create", "secret", "generic", "audited", "--from-literal=password=hunter2"]);
  await cluster.run(["get", "secret", "audited"]);
  await cluster.run(["delete", "secret", "audited"]);
  await eventually(() => {
    const lines = readFileSync(cluster.auditLog!, "utf8").trim().split("\n");
    const events = lines.map((line) => JSON.parse(line)).filter(({ objectRef }) => objectRef?.name === "audited");
    expect(events.map(({ verb, level }) => `${verb} ${level}`)).toEqual(["create Metadata", "delete Metadata"]);
  });
});

test("keeps other users out", async () => {
  const state = dirname(cluster.kubeconfig);
  const modeOf = (name: string) => statSync(join(state, name)).mode & 0o777;
  expect(modeOf(".")).toBe(0o700);
  expect(["kubeconfig", "tls.key", "tokens.csv", "service-account.key"].map(modeOf)).toEqual(Array(4).fill(0o600));
  expect(statSync(join(state, "etcd-client:0")).isSocket()).toBe(true);
  await expect(cluster.run(["get", "--raw=/api/v1/secrets", "--token=wrong"])).rejects.toThrow("must be logged in");
});

test("refuses a folder that is in use", async () => {
  await expect(startKubernetes({ dir })).rejects.toThrow("is in use by another run");
});

test("objects survive a restart of the API server, and a new run in the same folder", async () => {
  const read = () => cluster.run(["get", "configmap", "kept", "-o", "jsonpath={.data.answer}"]);
  await cluster.run(["create", "configmap", "kept", "--from-literal=answer=42"]);

  await cluster.stopApiServer();
  await expect(read()).rejects.toThrow("refused");
  await cluster.startApiServer();
  expect(await read()).toBe("42");

  await cluster[Symbol.asyncDispose]();
  cluster = await startKubernetes({ dir });
  expect(await read()).toBe("42");
});

test("leaves nothing behind when it was given no folder", async () => {
  const passing = await startKubernetes();
  await passing[Symbol.asyncDispose]();
  expect(existsSync(dirname(passing.kubeconfig))).toBe(false);
});

test("a server that dies while starting fails with the end of its log, and frees the folder", async () => {
  await using broken = tempDir();
  mkdirSync(join(broken.path, "kubernetes"));
  writeFileSync(join(broken.path, "kubernetes", "etcd"), "a file where the data folder belongs");
  const failure = /etcd ended with exit code \d+ while starting.*not a directory/s;
  await expect(startKubernetes({ dir: broken.path })).rejects.toThrow(failure);
  await expect(startKubernetes({ dir: broken.path })).rejects.toThrow(failure);
});
