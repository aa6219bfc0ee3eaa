import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import { crds, debuggingConfigurations } from "@ingot/api";
import { connect, leases, secrets, type Client } from "@ingot/kube";
import { eventually, reservePort, startKubernetes, startProcess } from "@ingot/local-cluster";
import type { LocalKubernetes, RunningProcess } from "@ingot/local-cluster";

const sample = fileURLToPath(new URL("./testing/sample-service.ts", import.meta.url));
const { version } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8"));
const lease = { namespace: "default", name: "sample" };
const debuggingCrd = crds.find(({ metadata }) => metadata.name.startsWith(debuggingConfigurations.plural));
const running: RunningProcess[] = [];
let cluster: LocalKubernetes;
let kube: Client;

beforeAll(async () => {
  cluster = await startKubernetes();
  await cluster.applyCrds([debuggingCrd]);
  kube = await connect({ name: "test", kubeconfig: cluster.kubeconfig, timeoutMs: 60_000 });
});
afterEach(() => Promise.all(running.splice(0).map((child) => child.stop({ grace: 0 }))));
afterAll(async () => {
  await kube.close();
  await cluster[Symbol.asyncDispose]();
});

async function spawn(args: string[], env: NodeJS.ProcessEnv = {}) {
  const health = `127.0.0.1:${await reservePort()}`;
  const child = startProcess({
    name: "sample",
    command: process.execPath,
    args: [sample, ...args],
    env: { KUBECONFIG: cluster.kubeconfig, INGOT_HEALTH_ADDR: health, INGOT_NAMESPACE: "default", ...env },
  });
  running.push(child);
  const get = async (route: string) => {
    const response = await fetch(`http://${health}${route}`);
    return `${response.status} ${await response.text()}`;
  };
  return {
    ...child,
    get,
    answers: (route: string, text: string) => child.ready(async () => expect(await get(route)).toContain(text)),
    messages: (): string[] =>
      child
        .output()
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).msg),
  };
}

const alone = ["--replica=a", "--enable-leader-election=false"];
const label = (name: string) =>
  kube.create(secrets, { metadata: { name, namespace: "default", labels: { sample: "" } } });
const marked = (name: string, by: string) =>
  eventually(async () => expect((await kube.get(secrets, `default/${name}`))?.metadata.annotations).toEqual({ by }));

test.each([
  [
    "--help",
    0,
    /^Usage: ingot-sample \[flags\]\n\nMarks Secrets\.[^]*--replica TEXT[^]*--enable-leader-election[^]*--kube-qps/,
  ],
  ["--version", 0, new RegExp(`^ingot-sample ${version}\n$`)],
  ["--port=http", 2, /^ingot-sample: Invalid value "http" for --port: expected a port from 0 to 65535\.\n$/],
  ["--kubeconfig=", 2, /^ingot-sample: No cluster to connect to\. Pass --kubeconfig.*\n$/],
])("%s exits with code %i", async (arg, code, output) => {
  const child = await spawn(["--replica=a", arg], { KUBERNETES_SERVICE_HOST: undefined });
  expect([(await child.exited).code, child.output()]).toEqual([code, expect.stringMatching(output)]);
});

test("it starts in order, works, reports, and drains in reverse", async () => {
  await label("early");
  const child = await spawn(alone);
  await child.answers("/readyz", "200 ok");
  await marked("early", "a");
  await child.answers("/metrics", 'ingot_reconciles_total{controller="marker",result="done"}');
  const metrics = await child.get("/metrics");
  expect(metrics).toContain('ingot_kube_requests_total{method="PATCH",resource="secrets",code="200"} 1');
  expect(metrics).toContain('ingot_cache_objects{cache="secrets cache (sample)"} 1');
  expect(await child.get("/other")).toMatch(/^404/);

  expect((await child.stop({ grace: 60_000 })).code).toBe(0);
  expect(child.messages().filter((message) => /^st(art|op) /.test(message))).toEqual([
    "start first",
    "start last",
    "stop last",
    "stop first",
  ]);
});

test("a port in use is fatal, with a remedy", async () => {
  const port = new URL(cluster.url).port;
  const child = await spawn([...alone, `--port=${port}`]);
  expect((await child.exited).code).toBe(1);
  expect(child.messages()).toEqual([
    "start first",
    `Cannot start the sample server: cannot listen on 127.0.0.1:${port}: the port is in use. Stop what holds it, or choose another port.`,
    "stop first",
    "Stopped",
  ]);
});

test("an unhandled rejection is logged and fatal", async () => {
  const port = await reservePort();
  const child = await spawn([...alone, `--port=${port}`]);
  await child.answers("/readyz", "200 ok");
  await fetch(`http://127.0.0.1:${port}/bug`).catch(() => undefined);
  expect([(await child.exited).code, child.messages().at(-1)]).toEqual([1, "a bug"]);
});

test("it is unready while it drains, and names a part that misses the deadline", async () => {
  const [patient, hasty] = [
    await spawn([...alone, "--never-stop"]),
    await spawn([...alone, "--never-stop"], { DRAIN_MS: "50" }),
  ];
  for (const child of [patient, hasty]) {
    await child.answers("/readyz", "200 ok");
    process.kill(child.pid, "SIGINT");
  }
  await patient.answers("/readyz", "503 not ready: draining");
  expect([(await hasty.exited).code, hasty.messages().at(-1)]).toEqual([
    1,
    "Gave up waiting for last to stop after 50 ms",
  ]);
});

test("only the leader works; deposed, it stands by; stopped, it frees the Lease", async () => {
  const a = await spawn(["--replica=a"]);
  await a.answers("/metrics", 'ingot_leader{lease="sample"} 1');
  await label("led");
  await marked("led", "a");

  await kube.patch(leases, lease, { spec: { holderIdentity: "usurper", leaseDurationSeconds: 3600 } });
  await a.answers("/metrics", 'ingot_leader{lease="sample"} 0');
  await label("waiting");
  await a.answers("/metrics", 'ingot_queue_depth{controller="marker"} 1');
  expect(await a.get("/readyz")).toBe("200 ok\n");
  expect((await kube.get(secrets, "default/waiting"))?.metadata.annotations).toBeUndefined();

  await kube.patch(leases, lease, { spec: { holderIdentity: "" } });
  await marked("waiting", "a");
  expect((await a.stop({ grace: 60_000 })).code).toBe(0);
  expect((await kube.get(leases, lease))?.spec?.holderIdentity).toBe("");
});

test("a log level that it cannot read costs one warning, and is followed once it can", async () => {
  const kubectl = (line: string) => cluster.run(line.split(" "));
  const allow = async (resource: string) => {
    await kubectl(`create clusterrole ${resource} --verb=list,watch,patch --resource=${resource}`);
    await kubectl(`create clusterrolebinding ${resource} --clusterrole=${resource} --serviceaccount=default:sample`);
  };
  await kubectl("create serviceaccount sample");
  await allow("secrets");
  await allow("debuggingconfigurations");
  await kubectl("delete clusterrolebinding debuggingconfigurations");
  await kubectl(`delete crd ${debuggingCrd.metadata.name}`);
  const config = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
  config.users[0].user.token = (await kubectl("create token sample")).trim();
  writeFileSync(`${cluster.kubeconfig}-sample`, JSON.stringify(config));

  const env = { SAMPLE_NAME: "agent-api", INGOT_LOG_LEVEL: "warn" };
  const children = await Promise.all([
    spawn(alone, env),
    spawn([...alone, `--kubeconfig=${cluster.kubeconfig}-sample`], env),
  ]);
  for (const [child, cause] of [
    [children[0], "Install its CustomResourceDefinition"],
    [children[1], "is forbidden"],
  ] as const) {
    await child.answers("/readyz", "200 ok");
    await eventually(async () =>
      expect(await child.get("/metrics")).toMatch(/configurations",code="40[34]"} ([3-9]|\d\d)/),
    );
    expect(await child.get("/metrics")).not.toContain('ingot_cache_stale{cache="debugging');
    expect(child.output().trim().split("\n")).toEqual([expect.stringContaining(cause)]);
  }

  await kubectl("create clusterrolebinding late --clusterrole=debuggingconfigurations --serviceaccount=default:sample");
  await cluster.applyCrds([debuggingCrd]);
  const asking = await kube.create(debuggingConfigurations, {
    metadata: { name: "late" },
    spec: { configuration: [{ component: "agent-api", logLevel: "LogLevelDebug" }] },
  });
  for (const child of children) await eventually(() => expect(child.output()).toContain('"logLevel":"debug"'));
  await label("loud");
  for (const child of children) await eventually(() => expect(child.output()).toContain('"key":"default/loud"'));

  await kube.delete(debuggingConfigurations, asking);
  await eventually(() => expect(children[0].output()).toContain('"logLevel":"warn","from":"--log-level"'));
  await label("quiet");
  await marked("quiet", "a");
  await children[0].stop({ grace: 60_000 });
  expect(children[0].messages().at(-1)).toBe("Log level set");
});

test("with the API server down, a running service stays ready and a new one waits, yet stops cleanly", async () => {
  const old = await spawn(alone);
  await old.answers("/readyz", "200 ok");
  await cluster.stopApiServer();

  const fresh = await spawn(alone);
  await fresh.answers("/readyz", "503 not ready: secrets cache (sample), the sample server, leader of sample, last");
  expect(await fresh.get("/healthz")).toBe("200 ok\n");
  expect((await fresh.stop({ grace: 60_000 })).code).toBe(0);
  expect(fresh.messages()).not.toContain("start last");

  await eventually(() => expect(old.output()).toContain("cut off"));
  expect(await old.get("/readyz")).toBe("200 ok\n");
});
