import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { type Server, serverBindings, serverClaims, serverClasses, servers } from "@ingot/api";
import { openTimeline } from "@ingot/events";
import { keySecrets } from "@ingot/fleet";
import { type Client, secretData, secrets, timestamp } from "@ingot/kube";
import { annotationsFor, recordsOf } from "@ingot/lifecycle";
import { eventually, findProgram } from "@ingot/local-cluster";
import type { LocalKubernetes, LocalNats, RunningProcess } from "@ingot/local-cluster";
import { newTokenKey, signToken } from "@ingot/pki/tokens";
import { Step } from "@ingot/proto";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { ring, startService, startSurroundings } from "./service.fixture.ts";

const hour = 3_600_000;
const config = "machine:\n  token: hunter2\n  labels: []\n";
const parts = new AsyncDisposableStack();
const issued: string[] = [];
let cluster: LocalKubernetes;
let nats: LocalNats;
let kube: Client;
let service: RunningProcess;
let base: string;
let health: string;

beforeAll(async () => {
  const around = await startSurroundings(parts);
  ({ cluster, nats, kube } = around);
  ({ service, base, health } = await startService(parts, around));
});

afterAll(() => parts.disposeAsync());

interface Provisioning {
  bytes?: string | Uint8Array;
  spec?: Partial<Server["spec"]>;
  className?: string;
}

/** A machine as the controller leaves it once it is handed to a claim. */
async function provisioning({ bytes = config, spec, className }: Provisioning = {}) {
  const name = randomUUID();
  const ref = { namespace: "team", name };
  const allocation = randomUUID();
  await kube.create(secrets, { metadata: ref, data: secretData({ value: bytes }) });
  const claim = await kube.create(serverClaims, {
    metadata: ref,
    spec: { serverRef: { name }, configSecretRef: { name, key: "value" } },
  });
  const { uid } = (await kube.create(servers, { metadata: { name }, spec: { accepted: true, ...spec } })).metadata;
  const holder = { server: uid, allocation, owner: `team/${name}`, disks: 1, since: timestamp(), restarts: 0 };
  await kube.patch(servers, name, { metadata: { annotations: annotationsFor({ holder }) } });
  await kube.create(serverBindings, {
    metadata: { name },
    spec: {
      metalMachineRef: { kind: "ServerClaim", ...ref, uid: claim.metadata.uid },
      serverClassRef: className ? { name: className } : undefined,
      allocation,
      serverUID: uid,
    },
  });
  const claims = { purpose: "config", server: name, uid, allocation } as const;
  const token = signToken(ring, claims, hour);
  issued.push(token);
  return { name, ref, claims, token };
}

async function ask(path: string, init?: RequestInit): Promise<[number, string]> {
  const response = await fetch(base + path, init);
  expect(response.headers.get("cache-control")).toBe("no-store");
  if (!response.ok) expect(response.headers.get("content-type")).toMatch(/^text\/plain/);
  return [response.status, await response.text()];
}

const get = (token: string, more = "") => ask(`/configdata?token=${token}${more}`);
const install = (token: string) => ask(`/installed?token=${token}`, { method: "POST" });
const saying = (status: number, text: string) => [status, expect.stringContaining(text)];
const noted = async (name: string) => (await kube.get(serverBindings, name))?.status?.config;

/** What the service has written to objects of this name, by the API server's own account. */
async function writesTo(name: string): Promise<string[]> {
  const lines = (await readFile(cluster.auditLog!, "utf8")).trim().split("\n");
  return lines
    .filter((line) => line.includes("ingot-metadata-service") && line.includes(name))
    .map((line) => JSON.parse(line).objectRef.resource);
}

test("curl gets the Secret's exact bytes, by query or by header, and the first serve is noted once", async () => {
  const bytes = Buffer.from([0x1f, 0x8b, 0, 0xff, 0xfe, 13, 10]);
  const { name, token } = await provisioning({ bytes });
  const curl = async (...args: string[]) =>
    (await promisify(execFile)(await findProgram("curl"), ["-fsS", "--noproxy", "*", ...args], { encoding: "buffer" }))
      .stdout;

  expect((await curl(`${base}/configdata?token=${token}&uuid=`)).toString("hex")).toBe(bytes.toString("hex"));
  expect(await curl("-H", `Authorization: Bearer ${token}`, `${base}/configdata`)).toHaveLength(bytes.length);
  expect(await noted(name)).toEqual({ servedAt: expect.any(String) });
  await eventually(async () => expect(await writesTo(name)).toEqual(["serverbindings"]));
});

test("the class's patches apply before the Server's, and a missing class is never skipped", async () => {
  const append = (value: unknown) => ({ configPatches: [{ op: "add" as const, path: "/machine/labels/-", value }] });
  const { token } = await provisioning({ className: "workers", spec: append(null) });
  expect(await get(token)).toEqual(saying(404, "ServerClass workers does not exist"));

  await kube.create(serverClasses, { metadata: { name: "workers" }, spec: append("on") });
  expect(await get(token)).toEqual([200, 'machine:\n  token: hunter2\n  labels:\n    - "on"\n    - null\n']);

  await kube.patch(serverClasses, "workers", { spec: { strategicPatches: ["machine: {}"] } });
  expect(await get(token)).toEqual(saying(422, "ServerClass workers has strategicPatches"));
});

test("a failing patch is named on the binding, once, until it is mended", async () => {
  const { name, token } = await provisioning({ spec: { configPatches: [{ op: "remove", path: "/machine/disk" }] } });
  const message = `Server ${name}: configPatches[0] (path "/machine/disk") failed`;
  expect(await get(token)).toEqual(saying(422, message));
  expect(await get(token)).toEqual(saying(422, message));
  expect(await noted(name)).toEqual({ error: { reason: "PatchFailed", message: expect.stringContaining(message) } });

  await kube.patch(servers, name, { spec: { configPatches: null } });
  expect(await get(token)).toEqual([200, config]);
  expect(await noted(name)).toEqual({ servedAt: expect.any(String) });
  await eventually(async () => expect(await writesTo(name)).toEqual(["serverbindings", "serverbindings"]));
});

test("the Secret comes only from the claim's namespace", async () => {
  const { name, ref, token } = await provisioning();
  await kube.patch(serverClaims, ref, { spec: { configSecretRef: { key: "constructor" } } });
  expect(await get(token)).toEqual(saying(404, `Secret team/${name} has no key "constructor"`));

  await kube.patch(serverClaims, ref, {
    spec: { configSecretRef: { name: keySecrets.boot.name, key: keySecrets.boot.ring } },
  });
  expect(await get(token)).toEqual(saying(404, `Secret team/${keySecrets.boot.name} does not exist`));
  expect((await noted(name))?.error?.reason).toBe("SecretMissing");
});

test("only a genuine, current config token opens it", async () => {
  const { name, claims, token } = await provisioning();
  const refused: [string, number, string][] = [
    ["", 401, "has no token"],
    [token.slice(0, -5), 401, "malformed"],
    ["%ff%", 401, "malformed"],
    [`${token}&token=other`, 401, "two different tokens"],
    [signToken([newTokenKey()], claims, hour), 401, "not signed by"],
    [signToken(ring, claims, -1), 401, "expired"],
    [signToken(ring, { ...claims, purpose: "session" }, hour), 401, "another purpose"],
    [signToken(ring, { ...claims, allocation: "earlier" }, hour), 403, "allocation that has ended"],
    [signToken(ring, { ...claims, uid: randomUUID() }, hour), 403, "allocation that has ended"],
    [signToken(ring, { ...claims, server: "gone" }, hour), 404, "Server gone no longer exists"],
    [`${token}&uuid=${randomUUID()}`, 403, "not that of the machine"],
    [`${token}&uuid=${name}&uuid=junk`, 403, "not that of the machine"],
  ];
  for (const [query, status, text] of refused) {
    expect(await get(query)).toEqual(saying(status, text));
    expect(await install(query)).toEqual(saying(status, text));
  }
  expect(await writesTo(name)).toEqual([]);
});

test("a uuid may come in either byte order and case", async () => {
  const { token } = await provisioning({
    spec: { hardware: { system: { uuid: "00112233-4455-6677-8899-aabbccddeeff" } } },
  });
  expect(await get(token, "&uuid=00112233-4455-6677-8899-aabbccddeeff")).toEqual([200, config]);
  expect(await get(token, "&uuid=33221100-5544-7766-8899-AABBCCDDEEFF")).toEqual([200, config]);
});

test("a claim that is being deleted, is gone, or is a namesake gets nothing served", async () => {
  const { name, ref, token } = await provisioning();
  const claim = await kube.patch(serverClaims, ref, { metadata: { finalizers: ["example.com/hold"] } });
  await kube.delete(serverClaims, ref);
  expect(await get(token)).toEqual(saying(403, "is deleted"));
  await kube.patch(serverClaims, ref, { metadata: { finalizers: null } });
  expect(await get(token)).toEqual(saying(403, "is deleted"));
  await kube.create(serverClaims, { metadata: ref, spec: claim.spec });
  expect(await get(token)).toEqual(saying(403, "is deleted"));
  await kube.delete(serverBindings, name);
  expect(await get(token)).toEqual(saying(403, "allocation that has ended"));
});

test("marking a machine installed is idempotent and closes its config, unless it always netboots", async () => {
  const { name, claims, token } = await provisioning();
  expect(await get(token)).toEqual([200, config]);
  expect(await ask(`/installed?token=${token}`)).toEqual(saying(405, "Use POST"));
  const answers = await Promise.all([install(token), install(token), install(token)]);
  expect([...answers, await install(token)].map(([status]) => status)).toEqual([200, 200, 200, 200]);
  expect(recordsOf((await kube.get(servers, name))!).installed).toEqual({ allocation: claims.allocation });
  expect(await get(token)).toEqual(saying(410, "This machine is installed"));
  expect(await noted(name)).toEqual({ servedAt: expect.any(String) });

  const timeline = openTimeline({ url: nats.url, source: "test", log: kube.log });
  await eventually(async () => {
    const steps = (await timeline.read({ server: name, macs: [] })).map(({ step }) => step);
    expect(steps).toEqual([Step.CONFIG_SERVED, Step.INSTALLED, Step.CONFIG_REFUSED]);
  });

  await kube.patch(servers, name, { spec: { pxeBootAlways: true } });
  expect(await get(token)).toEqual([200, config]);
});

test("neither bad tokens nor a noisy machine starve another machine at the same address", async () => {
  const [noisy, quiet] = [await provisioning(), await provisioning()];
  for (const token of ["bad", noisy.token]) {
    await eventually(async () => {
      const answers = await Promise.all(Array.from({ length: 60 }, () => get(token)));
      expect(answers).toContainEqual(saying(429, "Too many requests"));
    });
    expect(await get(quiet.token)).toEqual([200, config]);
  }
  const metrics = await (await fetch(`http://${health}/metrics`)).text();
  expect(metrics).toMatch(/ingot_metadata_requests_total{route="\/configdata",result="RateLimited"} [1-9]/);
});

test("bad tokens that boot-service forwards count against the machine that sent them", async () => {
  const from = async (address: string) =>
    (await fetch(`${base}/configdata?token=bad`, { headers: { "x-forwarded-for": address } })).status;
  await eventually(async () => {
    expect(await Promise.all(Array.from({ length: 60 }, () => from("192.0.2.1")))).toContain(429);
  });
  const others = await Promise.all(Array.from({ length: 30 }, () => from("192.0.2.2")));
  expect(new Set(others)).toEqual(new Set([401]));
});

test("other paths are refused without an echo", async () => {
  expect(await ask("/%ff/<b>?token=x")).toEqual([
    404,
    "No such route. Use GET /configdata, /ignition or /nocloud/TOKEN/FILE, or POST /installed.\n",
  ]);
});

test("without the API server nothing is served from memory, and service resumes after", async () => {
  const { token } = await provisioning();
  expect(await get(token)).toEqual([200, config]);
  await cluster.stopApiServer();
  expect(await get(token)).toEqual(saying(503, "Kubernetes could not be asked"));
  await cluster.startApiServer();
  await eventually(async () => expect(await get(token)).toEqual([200, config]));
});

test("it stops cleanly, having logged no token and no config", async () => {
  const { token } = await provisioning({
    bytes: 'a: "hunter2',
    spec: { configPatches: [{ op: "remove", path: "/a" }] },
  });
  expect(await get(token)).toEqual(saying(422, "not valid YAML at line 1"));
  expect(await service.stop()).toEqual({ code: 0, signal: null });
  expect(service.output()).toContain("not valid YAML at line 1");
  for (const secret of ["hunter2", ...issued.map((each) => each.slice(-43))]) {
    expect(service.output()).not.toContain(secret);
  }
});
