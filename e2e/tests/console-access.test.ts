import { once } from "node:events";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { serverClaims, servers } from "@ingot/api";
import { namespaces } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { ConsoleService } from "@ingot/proto/console";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { Site } from "../src/site/index.ts";

let site: Site;
let uid: string;
beforeAll(async () => {
  site = await Site.open({ services: ["controller", "console"], set: { console: { "token-header": "X-Token" } } });
  const bmc = { endpoint: "127.0.0.1", user: "admin", pass: "hunter2" };
  ({ uid } = (await site.kube.create(servers, { metadata: { name: "m1" }, spec: { accepted: false, bmc } })).metadata);
  await site.kube.create(servers, { metadata: { name: "m2" }, spec: { accepted: false } });
  await site.kube.create(namespaces, { metadata: { name: "team" } });
  for (const namespace of ["default", "team"]) await site.claim({ namespace, serverClassRef: { name: "any" } });
});
afterAll(() => site[Symbol.asyncDispose]());

const urlOf = (path = "") => `http://${site.stack.addresses.console}${path}`;

function clientWith(headers: Record<string, string>) {
  const signing = (next) => (request) => {
    for (const [name, value] of Object.entries(headers)) request.header.set(name, value);
    return next(request);
  };
  return createClient(
    ConsoleService,
    createConnectTransport({ baseUrl: urlOf(), httpVersion: "1.1", interceptors: [signing] }),
  );
}

const as = async (person) => clientWith({ authorization: `Bearer ${await site.stack.tokenFor(person)}` });
const onServers = (verbs: string[], more = {}) => ({
  apiGroups: ["metal.sidero.dev"],
  resources: ["servers"],
  verbs,
  ...more,
});

/** A call's answer, or the first message of its stream. */
async function ask(client, method: string, request = {}) {
  const done = new AbortController();
  try {
    const answer = await client[method](request, { signal: done.signal });
    return Symbol.asyncIterator in answer ? (await answer[Symbol.asyncIterator]().next()).value : answer;
  } finally {
    done.abort();
  }
}

const codeOf = (call: Promise<unknown>) =>
  call.then(
    () => "answered",
    (error) => Code[ConnectError.from(error).code],
  );
const methods = Object.keys(ConsoleService.method);

test.each([
  ["no token", {}],
  ["a made-up token", { authorization: "Bearer made-up" }],
  ["a name that it asks to be taken for", { "impersonate-user": "admin", "x-forwarded-user": "admin" }],
])("every call is refused to a request with %s", async (_, headers) => {
  const codes = await Promise.all(methods.map((method) => codeOf(ask(clientWith(headers), method))));
  expect(new Set(codes)).toEqual(new Set(["Unauthenticated"]));
});

test("a person with no rights learns nothing from any call", async () => {
  const client = await as({ name: "nobody" });
  const [{ metadata }] = await site.kube.list(serverClaims, { namespace: "team" });
  const answers = {};
  for (const method of methods.filter((each) => each.startsWith("watch"))) {
    const request = method === "watchClaim" ? { kind: "ServerClaim", ...metadata } : { name: "m1" };
    answers[method] = await ask(client, method, request).then(
      ({ rows }) => rows,
      (error) => Code[error.code],
    );
  }
  expect(answers).toEqual({
    ...{ watchClaims: [], watchImages: [], watchClusters: [] },
    ...Object.fromEntries(
      ["Fleet", "Classes", "Server", "Claim", "Logs"].map((what) => [`watch${what}`, "PermissionDenied"]),
    ),
  });
  expect(await codeOf(client.releaseClaim(metadata))).toBe("PermissionDenied");
  const { failures } = await client.changeServers({
    servers: [{ name: "m1", uid }],
    change: { case: "accept", value: {} },
  });
  expect(failures).toMatchObject([{ name: "m1", message: expect.stringContaining("forbidden") }]);
});

test("a role in one namespace shows that namespace's claims, and no census of servers", async () => {
  const client = await as({ name: "member" });
  await site.kubectl("-n", "team", "create", "role", "claims", "--verb=get,list", "--resource=serverclaims");
  await site.kubectl(
    "-n",
    "team",
    "create",
    "rolebinding",
    "claims",
    "--role=claims",
    "--serviceaccount=ingot-people:member",
  );
  const { rows } = await eventually(async () => {
    const message = await ask(client, "watchClaims");
    expect(message.rows).toMatchObject([{ namespace: "team", glance: { reason: "NoServerAvailable" } }]);
    return message;
  });
  const { diagnosis } = await ask(client, "watchClaim", { ...rows[0], $typeName: undefined });
  expect(diagnosis.evidence.slice(1).map(({ text }) => text)).toEqual([
    "You may not read serverclasses.",
    "You may not read servers.",
  ]);
});

test("a role for one server opens that one, without its BMC's password, its log or the fleet", async () => {
  const client = await as({ name: "owner", rules: [onServers(["get"], { resourceNames: ["m1"] })] });
  const message = await ask(client, "watchServer", { name: "m1" });
  expect(message.server).toMatchObject({ key: "m1", bmc: "127.0.0.1" });
  expect(JSON.stringify(message)).not.toContain("hunter2");
  const refused = [
    ask(client, "watchServer", { name: "m2" }),
    ask(client, "watchLogs", { name: "m1" }),
    ask(client, "watchFleet"),
  ];
  expect(await Promise.all(refused.map(codeOf))).toEqual(refused.map(() => "PermissionDenied"));
});

test.concurrent.each([
  ["role", "clusterrolebinding ingot-people-leaver-role", "PermissionDenied"],
  ["account", "-n ingot-people serviceaccount leaver-account", "Unauthenticated"],
])("an open stream ends when its person's %s is deleted", async (what, object, code) => {
  const client = await as({ name: `leaver-${what}`, roles: ["ingot-viewer"] });
  const stream = client.watchFleet({})[Symbol.asyncIterator]();
  expect((await stream.next()).value.rows.length).toBeGreaterThan(1);
  await site.kubectl("delete", ...object.split(" "));
  const drain = async () => {
    while (!(await stream.next()).done);
  };
  expect(await codeOf(drain())).toBe(code);
});

test("a stream sends what has changed, and what has gone", async () => {
  const client = await as({ name: "watcher", roles: ["ingot-viewer"] });
  const done = new AbortController();
  const stream = client.watchFleet({}, { signal: done.signal })[Symbol.asyncIterator]();
  const until = async (holds) => {
    for (let { value } = await stream.next(); ; { value } = await stream.next()) if (holds(value)) return value;
  };
  await stream.next();
  await site.kube.create(servers, { metadata: { name: "m3" }, spec: { accepted: false } });
  await until(({ rows }) => rows.some(({ phase, key }) => key === "m3" && phase));
  await site.kube.delete(servers, "m3");
  expect(await until(({ removed }) => removed.length > 0)).toMatchObject({ rows: [], removed: ["m3"] });
  done.abort();
});

test("a change spares a namesake, and a release spares a claim that is not as it was shown", async () => {
  const client = await as({ name: "operator", roles: ["ingot-operator"] });
  const change = { case: "accept", value: {} } as const;
  const { failures } = await client.changeServers({ servers: [{ name: "m2", uid }], change });
  expect([failures.length, (await site.kube.get(servers, "m2")).spec.accepted]).toEqual([1, false]);
  expect(await codeOf(client.changeServers({ servers: [{ name: "m2" }], change }))).toBe("InvalidArgument");
  expect(await codeOf(client.changeServers({ servers: Array(101).fill({ name: "m1", uid }), change }))).toBe(
    "InvalidArgument",
  );

  const [{ metadata }] = await site.kube.list(serverClaims, { namespace: "default" });
  for (const seen of [{ uid }, { server: "m1" }])
    expect(await codeOf(client.releaseClaim({ ...metadata, ...seen }))).toBe("Aborted");
  expect((await site.kube.get(serverClaims, metadata)).metadata.deletionTimestamp).toBeUndefined();
});

test("a claim with no status, as after a restore, still names the server that a release would wipe", async () => {
  const client = await as({ name: "operator", roles: ["ingot-operator"] });
  const choice = JSON.stringify({ server: "m2", allocation: "a1" });
  const annotations = { "records.ingot.dev/allocation": choice, "ingot.dev/paused": "" };
  const { metadata } = await site.claim({ serverClassRef: { name: "any" }, annotations });
  await eventually(async () =>
    expect((await ask(client, "watchClaim", { kind: "ServerClaim", ...metadata })).claim.server).toBe("m2"),
  );
  expect(await codeOf(client.releaseClaim({ ...metadata, server: "" }))).toBe("Aborted");
});

test("a wipe of a paused server is refused, and does not lie in wait", async () => {
  const client = await as({ name: "operator", roles: ["ingot-operator"] });
  const annotations = { "ingot.dev/paused": "true" };
  const { metadata } = await site.kube.create(servers, {
    metadata: { name: "paused", annotations },
    spec: { accepted: true },
  });
  const { failures } = await client.changeServers({
    servers: [{ ...metadata, wipeCode: "w1" }],
    change: { case: "wipe", value: {} },
  });
  expect(failures).toMatchObject([{ message: expect.stringContaining("is paused") }]);
  expect((await site.kube.get(servers, "paused")).metadata.annotations).not.toHaveProperty(["ingot.dev/wipe"]);
});

test("a proxy's header beats the page's own token", async () => {
  const [proxied, own] = await Promise.all(["proxied", "own"].map((name) => site.stack.tokenFor({ name })));
  const { username } = await clientWith({ "x-token": proxied, authorization: `Bearer ${own}` }).getSession({});
  expect(username).toBe("system:serviceaccount:ingot-people:proxied");
});

test("one person can hold only so many streams", async () => {
  const client = await as({ name: "greedy", roles: ["ingot-viewer"] });
  const done = new AbortController();
  const open = () => codeOf(client.watchImages({}, { signal: done.signal })[Symbol.asyncIterator]().next());
  const codes = await Promise.all(Array.from({ length: 65 }, open));
  expect(codes.filter((code) => code !== "answered")).toEqual(["ResourceExhausted"]);
  done.abort();
  await eventually(() => ask(client, "watchImages"));
});

test("pages come with a policy that allows no other origin, and no path reaches the disk", async () => {
  const page = await fetch(urlOf("/servers/m1"));
  expect([page.status, page.headers.get("content-security-policy")]).toEqual([
    200,
    expect.stringContaining("default-src 'self'"),
  ]);
  expect(await page.text()).toContain('<div id="root">');
  expect((await fetch(urlOf("/assets/..%2f..%2fmain.js"))).status).toBe(404);
});

test.each([
  ["no JSON", "hello", "must be JSON"],
  ["no token", JSON.stringify({ server: "m1", token: "", takeOver: false }), "Sign in"],
])("the serial socket refuses a first message with %s", async (_, hello, words) => {
  const socket = new WebSocket(urlOf("/serial").replace("http", "ws"), { headers: { origin: urlOf() } });
  await once(socket, "open");
  socket.send(hello);
  const [{ data }] = await once(socket, "message");
  expect(JSON.parse(data)).toMatchObject({ state: "closed", message: expect.stringContaining(words) });
});
