import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { capiMachines, metalMachines, type Server, serverBindings, serverClasses, servers } from "@ingot/api";
import { joinToken, linkSecret } from "@ingot/fleet";
import { type Client, secretData, secrets, timestamp } from "@ingot/kube";
import { annotationsFor, type RecordChange } from "@ingot/lifecycle";
import { eventually, findClusterApiManifests } from "@ingot/local-cluster";
import { newTokenKey, signToken } from "@ingot/pki/tokens";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { parse, parseAllDocuments } from "yaml";
import { ring, startService, startSurroundings } from "./service.fixture.ts";

const parts = new AsyncDisposableStack();
const bootstrap = "version: v1alpha1\nmachine:\n  token: hunter2\n  kubelet: {}\n";
let kube: Client;
/** One replica with the defaults, and one that behaves as Sidero does. */
let guarded: Awaited<ReturnType<typeof startService>>;
let open: typeof guarded;

beforeAll(async () => {
  const around = await startSurroundings(parts);
  ({ kube } = around);
  const crd = await readFile(join(await findClusterApiManifests(), "crd/bases/cluster.x-k8s.io_machines.yaml"), "utf8");
  await around.cluster.applyCrds([parse(crd)]);
  await kube.create(secrets, {
    metadata: { namespace: "ingot-system", name: linkSecret.name },
    data: secretData({ "join-key": "key", api: "192.0.2.1:8081", events: "[fd00::1]:4002", logs: "[fd00::1]:4001" }),
  });
  [guarded, open] = await Promise.all([
    startService(parts, around),
    startService(parts, around, "--config-auth=none", "--siderolink"),
  ]);
});

afterAll(() => parts.disposeAsync());

interface Sketch {
  config?: string;
  spec?: Partial<Server["spec"]>;
  classSpec?: object;
  ownerVersion?: string;
}

/** A bound machine as Sidero leaves it: no records, no allocation, and no kind or UID in the binding. */
async function bound({ config = bootstrap, spec, classSpec, ownerVersion = "v1beta2" }: Sketch = {}) {
  const name = randomUUID();
  const ref = { namespace: "team", name };
  const server = await kube.create(servers, { metadata: { name }, spec: { accepted: true, ...spec } });
  if (classSpec) await kube.create(serverClasses, { metadata: { name }, spec: classSpec });
  await kube.create(secrets, { metadata: ref, data: secretData({ value: config }) });
  const infrastructureRef = { apiGroup: metalMachines.group, kind: "MetalMachine", name };
  const machine = await kube.create(capiMachines("v1beta2"), {
    metadata: ref,
    spec: { clusterName: "c", bootstrap: { dataSecretName: name }, infrastructureRef },
  });
  const owner = { apiVersion: `cluster.x-k8s.io/${ownerVersion}`, kind: "Machine", name, uid: machine.metadata.uid };
  await kube.create(metalMachines, { metadata: { ...ref, ownerReferences: [owner] }, spec: { serverRef: { name } } });
  const binding = await kube.create(serverBindings, {
    metadata: { name },
    spec: { metalMachineRef: ref, serverClassRef: classSpec && { name } },
  });

  const { uid } = server.metadata;
  const allocation = binding.metadata.uid;
  const holder = { server: uid, allocation, owner: `team/${name}`, disks: 1, since: timestamp(), restarts: 0 };
  const record = (change: RecordChange) =>
    kube.patch(servers, name, { metadata: { annotations: annotationsFor(change) } });
  const claims = { purpose: "config", server: name, uid, allocation } as const;
  return { name, ref, uid, allocation, holder, record, claims };
}

async function ask({ base }: typeof open, query: string): Promise<[number, string]> {
  const response = await fetch(`${base}/configdata?${query}`);
  return [response.status, await response.text()];
}

/** A request without a valid token is looked up in a cache first, so a change takes a moment to count. */
const answers = (replica: typeof open, query: string, status: number, text: string): Promise<string> =>
  eventually(async () => {
    const answer = await ask(replica, query);
    expect(answer).toEqual([status, expect.stringContaining(text)]);
    return answer[1];
  });

describe("with --config-auth=none", () => {
  const hostname = (value: string) => ({ op: "add", path: "/machine/network", value: { hostname: value } });
  const volume = { apiVersion: "v1alpha1", kind: "VolumeConfig", name: "EPHEMERAL" };
  const token = "hunter2";

  test.each<[string, Sketch, object, object[]?]>([
    ["no patches", {}, { token }],
    ["a Server's patch", { spec: { configPatches: [hostname("own")] } }, { token, network: { hostname: "own" } }],
    [
      "a class's patch and a Server's",
      {
        classSpec: { configPatches: [hostname("class"), { op: "replace", path: "/machine/type", value: "worker" }] },
        spec: { configPatches: [hostname("own")] },
      },
      { token, type: "worker", network: { hostname: "own" } },
    ],
    ["no kubelet", { config: "version: v1alpha1\nmachine: {type: worker}" }, { type: "worker" }],
    ["no machine section", { config: "version: v1alpha1" }, {}],
    [
      "strategic patches of several documents",
      {
        classSpec: { strategicPatches: [`${JSON.stringify(volume)}\n---\nmachine: {certSANs: [class]}`] },
        spec: { configPatches: [hostname("own")], strategicPatches: ["machine: {certSANs: [own]}"] },
      },
      { token, certSANs: ["class", "own"], network: { hostname: "own" } },
      [volume],
    ],
    ["an owner named in an older version", { ownerVersion: "v1beta1" }, { token }],
    ["an owner named in a version that is gone", { ownerVersion: "v1alpha2" }, { token }],
  ])("a UUID gets the config with %s", async (_, sketch, machine, others = []) => {
    const { name, allocation } = await bound(sketch);
    const text = await answers(open, `uuid=${name}`, 200, "");
    const kubelet = { extraArgs: { "node-labels": `metal.sidero.dev/uuid=${name}` } };
    const apiUrl = `grpc://192.0.2.1:8081?jointoken=${joinToken("key", name, allocation)}`;
    expect(parseAllDocuments(text).map((each) => each.toJS())).toEqual([
      { version: "v1alpha1", machine: { ...machine, kubelet } },
      ...others,
      { apiVersion: "v1alpha1", kind: "SideroLinkConfig", apiUrl },
      { apiVersion: "v1alpha1", kind: "EventSinkConfig", endpoint: "[fd00::1]:4002" },
      { apiVersion: "v1alpha1", kind: "KmsgLogConfig", name: "remote-log", url: "tcp://[fd00::1]:4001" },
    ]);
  });

  test("what is missing is named, with Sidero's status", async () => {
    await answers(open, "", 500, "Name one machine");
    await answers(open, "uuid=xxx-yyy", 404, "No Server has this UUID");

    const { name, ref } = await bound({ classSpec: { configPatches: [{ op: "remove", path: "/absent" }] } });
    const next = async (status: number, text: string) =>
      expect(await ask(open, `uuid=${name}`)).toEqual([status, expect.stringContaining(text)]);
    await answers(open, `uuid=${name}`, 500, `ServerClass ${name}: configPatches[0]`);
    await kube.delete(serverClasses, name);
    await next(500, `ServerClass ${name} does not exist`);
    await kube.patch(secrets, ref, { data: null });
    await next(404, 'has no key "value"');
    await kube.delete(secrets, ref);
    await next(404, `Secret team/${name} does not exist`);
    await kube.patch(capiMachines("v1beta2"), ref, {
      spec: { bootstrap: { dataSecretName: null, configRef: { apiGroup: "a.b", kind: "C", name } } },
    });
    await next(404, "no spec.bootstrap.dataSecretName yet");
    await kube.delete(capiMachines("v1beta2"), ref);
    await next(500, "has no owning Machine");
    expect((await kube.get(serverBindings, name))?.status?.config?.error?.reason).toBe("OwnerMissing");
    await kube.delete(metalMachines, ref);
    await next(500, "MetalMachine that held this server is deleted");
    await kube.delete(serverBindings, name);
    await next(404, "is not allocated");
  });

  test("a token that has lapsed is no obstacle, but marking a machine installed still takes a valid one", async () => {
    const { name, claims } = await bound();
    await answers(open, `token=${signToken(ring, claims, -1)}&uuid=${name}`, 200, "hunter2");
    expect((await fetch(`${open.base}/installed?uuid=${name}`, { method: "POST" })).status).toBe(401);
  });
});

describe("by default", () => {
  test("a UUID opens only an adopted allocation, installed or not, and only until it is released", async () => {
    const { name, uid, allocation, holder, record } = await bound();
    await record({ holder });
    const stranger = await ask(guarded, `uuid=${randomUUID()}`);
    expect(stranger[0]).toBe(401);
    expect(await ask(guarded, `uuid=${name}`)).toEqual(stranger);

    await record({ holder: { ...holder, tokenless: true }, installed: { allocation } });
    expect(await answers(guarded, `uuid=${name.toUpperCase()}`, 200, `uuid=${name}`)).not.toContain("SideroLinkConfig");
    expect((await fetch(`${guarded.base}/installed?uuid=${name}`, { method: "POST" })).status).toBe(401);

    const order = { server: uid, id: "w", cause: "Released", allocation, since: timestamp() } as const;
    await record({ wipe: { ...order, restartFirst: true, restarts: 0, maxAttempts: 3 } });
    expect(await ask(guarded, `uuid=${name}`)).toEqual(stranger);
  });

  test("a twin is found by its UUID and labelled with its name, until the UUID is ambiguous", async () => {
    const uuid = "00112233-4455-6677-8899-aabbccddeeff";
    const spec = { hardware: { system: { uuid } } };
    const { name, holder, record, claims } = await bound({ spec });
    await record({ holder: { ...holder, tokenless: true } });
    await answers(guarded, "uuid=33221100-5544-7766-8899-aabbccddeeff", 200, `metal.sidero.dev/uuid=${name}`);
    await answers(open, `uuid=${name}`, 404, "No Server has this UUID");

    await kube.create(servers, { metadata: { name: uuid }, spec: { accepted: false, ...spec } });
    for (const replica of [guarded, open]) {
      await answers(replica, `uuid=${uuid}`, 409, "2 Servers have this UUID");
      await answers(replica, `uuid=${uuid}&token=${signToken(ring, claims, 60_000)}`, 200, name);
    }
  });

  test("a reopened config opens to a token whose key is gone, if it names the allocation, until the time is up", async () => {
    const { name, uid, allocation, holder, record, claims } = await bound();
    const old = (changes = {}) =>
      `token=${signToken([newTokenKey()], { ...claims, uid: "before-a-move", ...changes }, -1)}&uuid=${name}`;
    const reopened = (ms: number) => ({
      server: uid,
      allocation,
      id: "r",
      until: new Date(Date.now() + ms).toISOString(),
    });
    await record({ holder, installed: { allocation } });
    await answers(guarded, old(), 401, "reopen its config");

    await record({ reopened: reopened(3_600_000) });
    await answers(guarded, old(), 200, "hunter2");
    for (const query of [old({ allocation: "other" }), old({ purpose: "session" }), `uuid=${name}`]) {
      expect((await ask(guarded, query))[0]).toBe(401);
    }
    expect((await fetch(`${guarded.base}/installed?${old()}`, { method: "POST" })).status).toBe(401);

    await record({ reopened: reopened(-1) });
    expect(await ask(guarded, old())).toEqual([410, expect.stringContaining("ingot.dev/reopen-config")]);
  });

  test("requests by UUID are limited, and do not use up the share of the machine's token", async () => {
    const { name, holder, record, claims } = await bound();
    await record({ holder: { ...holder, tokenless: true } });
    await answers(guarded, `uuid=${name}`, 200, "hunter2");
    await eventually(async () => {
      const flood = await Promise.all(Array.from({ length: 60 }, () => ask(guarded, `uuid=${name}`)));
      expect(flood).toContainEqual([429, expect.stringContaining("for this machine")]);
    });
    expect((await ask(guarded, `token=${signToken(ring, claims, 60_000)}`))[0]).toBe(200);
    const metrics = await (await fetch(`http://${guarded.health}/metrics`)).text();
    expect(metrics).toMatch(/ingot_metadata_configs_served_total{credential="uuid"} [1-9]/);
  });
});

test("neither replica has logged a config or a join token", () => {
  expect(open.service.output()).toContain("for its UUID alone");
  for (const { service } of [guarded, open]) expect(service.output()).not.toMatch(/hunter2|jointoken/);
});
