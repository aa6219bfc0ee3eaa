import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { debuggingConfigurations, subnets } from "@ingot/api";
import { secrets, secretText } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { serviceNames } from "@ingot/stack";
import { alertRules, dashboardQueries } from "../src/monitoring-files.ts";
import { joinTokenOf, newWireguardKey, provision, Site } from "../src/site/index.ts";

const config = "password: nobody-may-log-this\n";
let site: Site;
let installed: Machine;
let services: string[];

const logOf = (name: string) => readFile(site.stack.services[name].log, "utf8");
const metricsOf = async (name: string) => (await fetch(`http://${site.stack.services[name].health}/metrics`)).text();
const levelOf = async (name: string) => [...(await logOf(name)).matchAll(/"logLevel":"(\w+)"/g)].at(-1)?.[1];
const logsAt = (name: string, level: string) => eventually(async () => expect(await levelOf(name)).toBe(level));
const ask = (name: string, ...configuration: object[]) =>
  site.kube.apply(debuggingConfigurations, { metadata: { name }, spec: { configuration } });

async function valueOf(series: string) {
  const line = (await metricsOf("controller")).split("\n").find((each) => each.startsWith(`${series} `));
  return Number(line?.slice(series.length));
}

// One machine is installed, and another waits with a BMC that refuses its login, while every service says all it can.
beforeAll(async () => {
  site = await Site.open({ services: serviceNames });
  services = Object.keys(site.stack.services);
  await ask("all", ...services.map((component) => ({ component, logLevel: "LogLevelVerbose" })));
  for (const name of services) await logsAt(name, "trace");

  // The series of a Subnet appear with its first lease.
  const spec = { cidr: "10.9.0.0/24", dhcp: { pools: [{ start: "10.9.0.10", end: "10.9.0.19" }] } };
  await site.kube.create(subnets, { metadata: { name: "rack" }, spec });
  const [{ machine }, waiting] = await Promise.all([
    site.provisioned({}, { config }),
    site.discovered({ relayedFrom: "10.9.0.1" }),
  ]);
  installed = machine;
  const joinToken = await joinTokenOf(site.kube, machine.uuid);
  await provision(site.stack.addresses.http, {
    nodeUuid: machine.uuid,
    nodePublicKey: newWireguardKey().publicKey,
    joinToken,
  });
  await site.edit(waiting, { spec: { bmc: { ...(await site.server(machine)).spec.bmc, port: waiting.bmc.port } } });
  await site.claimReaches(await site.claimMachine(waiting), "Pending", "ServerNotAvailable");
  await eventually(async () => expect(await metricsOf("power-service")).toContain("ingot_bmc_errors_total{"));
});
afterAll(() => site[Symbol.asyncDispose]());

test("verbose logs follow the machine, and hold no secret", async () => {
  // A ServiceAccount's token has the shape that the last check looks for.
  const token = await site.stack.tokenFor({ name: "viewer", roles: ["ingot-viewer"] });
  const session = await fetch(`http://${site.stack.addresses.console}/ingot.console.v1.ConsoleService/GetSession`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${token}` },
    body: "{}",
  });
  expect(await session.text()).toContain(":viewer");

  const told = {
    controller: `"server":"${installed.uuid}","phase":"Provisioned","reason":"Installed"`,
    "agent-api": '"method":"Register"',
    "boot-service": `"mac":"${installed.macs[0]}"`,
    "metadata-service": '"route":"/installed"',
    "power-service": '"operation":"pxe"',
    "link-service": '"msg":"Provisioned a tunnel"',
    "control-plane-service": '"resource":"leases"',
    "addon-service": '"resource":"leases"',
    console: '"msg":"Log level set"',
  };
  for (const name of services) expect(await logOf(name)).toContain(told[name]);

  const logs = (await Promise.all(services.map(logOf))).join("");
  const stored = await site.kube.list(secrets);
  const values = stored.flatMap((secret) =>
    Object.keys(secret.data ?? {}).flatMap((key) =>
      key === "user" ? [] : [secret.data[key], secretText(secret, key)],
    ),
  );
  // In pieces, since a log line would escape the quotes and line ends of a whole value.
  const pieces = values.flatMap((value) => value.match(/[\w+/-]{16,}/g) ?? []);
  expect(pieces).toEqual(expect.arrayContaining(["nobody-may-log-this"]));
  const passwords = installed.bmc.users().flatMap(({ name, password }) => (name === "ingot" ? password : []));
  expect(passwords).toHaveLength(1);
  expect([...pieces, ...passwords].filter((piece) => logs.includes(piece))).toEqual([]);
  // Nothing had to be caught by the logger's own net, and no signed token is there without its label.
  expect(logs).not.toMatch(/\[redacted\]|[\w-]{40,}\.[\w-]{40,}/);
});

test("every metric and label that the alerts and the dashboard name is exported", async () => {
  const exported = new Map<string, Set<string>>();
  const all = (await Promise.all(services.map(metricsOf))).join("\n");
  for (const [, name, labels = ""] of all.matchAll(/^(\w+)(?:\{(.*)\})? /gm)) {
    const names = [...labels.matchAll(/(\w+)="[^"]*"/g)].flatMap(([pair, label]) => [label, pair]);
    exported.set(name, new Set([...(exported.get(name) ?? []), ...names]));
  }

  const missing = [...alertRules.map(({ expr }) => expr), ...dashboardQueries].flatMap((query) => {
    const metrics = query.match(/\b(ingot|process|nodejs)_\w+/g);
    const grouped = [...query.matchAll(/\b(?:by|on|group_left) \((.*?)\)/g)].flatMap(([, list]) => list.split(", "));
    const matched = query.match(/\w+(?=(=~|!~|!=|=)")/g) ?? [];
    // The values of these are known in advance, and exported from the start.
    const values = query.match(/(component|phase)="\w[\w-]*"/g)?.filter(() => !query.includes("not_ready")) ?? [];
    const known = new Set(["instance", ...metrics.flatMap((name) => [...(exported.get(name) ?? [])])]);
    return [
      ...metrics.filter((name) => !exported.has(name)),
      ...[...grouped, ...matched, ...values].filter((label) => !known.has(label)),
    ].map((name) => `${name} in ${query}`);
  });
  expect(missing).toEqual([]);
});

test("the fleet is counted, and time in phase outlives the controller", async () => {
  for (const series of [
    'ingot_servers{phase="Provisioned"}',
    'ingot_servers_not_ready{phase="Discovered",reason="NotAccepted"}',
    'ingot_claims{phase="Pending"}',
    'ingot_claims{phase="Provisioned"}',
    'ingot_server_phase_duration_seconds_count{phase="Provisioning"}',
  ]) {
    expect([series, await valueOf(series)]).toEqual([series, 1]);
  }

  const { phaseSince } = (await site.server(installed)).status;
  await site.stack.services.controller.stop();
  await site.stack.services.controller.start();
  await site.edit(installed, { metadata: { annotations: { "ingot.dev/paused": "" } } });
  expect((await site.reaches(installed, "Provisioned", "Paused")).status.phaseSince).toBe(phaseSince);
  const atLeast = (Date.now() - Date.parse(phaseSince)) / 1000;
  expect(await valueOf('ingot_servers_longest_in_phase_seconds{phase="Provisioned"}')).toBeGreaterThanOrEqual(atLeast);
});

test("the most verbose object wins, and a service goes back to its flag", async () => {
  const shows = (row: RegExp) =>
    eventually(async () => expect(await site.kubectl("get", "debuggingconfiguration", "one")).toMatch(row));
  await ask("one", { component: "agent-api", logLevel: "LogLevelDebug" }, { component: "controller" });
  await shows(/one +agent-api=LogLevelVerbose +False +Overridden/);
  expect(await levelOf("agent-api")).toBe("trace");

  await site.kube.delete(debuggingConfigurations, "all");
  await shows(/one +agent-api=LogLevelDebug +True +Accepted/);
  for (const name of services) await logsAt(name, name === "agent-api" ? "debug" : "info");

  await ask("one", { component: "agent-api", logLevel: "LogLevelNotSet" });
  await logsAt("agent-api", "info");
  await eventually(async () =>
    expect((await site.kube.get(debuggingConfigurations, "one")).status.observedGeneration).toBe(2),
  );
});

test.each([
  [[{ component: "bootservice" }], /component: Unsupported value.*"boot-service"/],
  [[{ component: "controller", logLevel: "debug" }], /logLevel: Unsupported value.*"LogLevelDebug"/],
  [[{ component: "controller" }, { component: "controller" }], /Duplicate value/],
])("the API server refuses %j", async (configuration, message) => {
  const draft = { metadata: { name: "wrong" }, spec: { configuration } };
  await expect(site.kube.create(debuggingConfigurations, draft)).rejects.toThrow(message);
});
