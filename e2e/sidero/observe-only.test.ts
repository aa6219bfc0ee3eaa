import { readFile } from "node:fs/promises";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { findCondition } from "@ingot/kube";
import { recordsOf } from "@ingot/lifecycle";
import { eventually } from "@ingot/local-cluster";
import { legacy } from "@ingot/proto/sidero";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { witness } from "../src/site/expectations.ts";
import { AgentClient, evidenceOf, isBlank, isIn, polledAgain, powerLogOf, refusalOf, Site } from "../src/site/index.ts";

// The tests are the steps of one story. Each machine is named for what it is doing when Ingot starts to observe.
let site: Site;
let midWipe, midInstall, installed, released, discovered, free;
let installing, kept, dropped, waiting;
const http = { bmc: "http" } as const;

beforeAll(async () => {
  site = await Site.open({
    set: { controller: { "max-wipe-attempts": 1 }, "agent-api": { "allow-legacy-agent": true } },
  });
  [midWipe, midInstall, { machine: installed, claim: kept }, { machine: released, claim: dropped }, discovered, free] =
    await Promise.all([
      site.discovered({ ...http, disks: [{ hangsOn: "writes" }] }),
      site.available({ ...http, installerPausesBefore: "fetch" }),
      site.provisioned(http),
      site.provisioned(http),
      site.discovered({ bmcOptions: { users: [{ name: "admin", password: "factory" }] } }),
      site.available(http),
    ]);
  await site.accept(midWipe);
  installing = await site.claimMachine(midInstall);
  await eventually(() => expect(midWipe.disks[0].writes).toBeGreaterThan(0));
  await isIn(midInstall, "installing");

  // While it observes, every time-out passes many times over.
  await site.restart({ observeOnly: true }, { controller: { "server-reboot-timeout": "1s" } });
});
afterAll(() => site[Symbol.asyncDispose]());

function would(machine, reason: string) {
  return eventually(async () =>
    expect(findCondition((await site.server(machine)).status.conditions, "ObserveOnly")?.reason).toBe(reason),
  );
}

test("nothing is switched, wiped or installed, and each Server says what would be", async () => {
  await eventually(() => expect(midWipe.consoleLog.join()).toContain("observe-only"));
  await installed.powerOff();
  const untouched = await witness([midWipe, midInstall, installed, released, discovered, free]);

  midWipe.disks[0].quirks.hangsOn = "nothing";
  midInstall.quirks.installerPausesBefore = "nothing";
  await site.release(dropped);
  const { host: endpoint, port } = discovered.bmc;
  await site.edit(discovered, { spec: { accepted: true, bmc: { endpoint, port, user: "admin", pass: "factory" } } });
  waiting = await site.claimMachine(free);

  for (const machine of [midWipe, released, discovered]) await would(machine, "WouldWipe");
  for (const machine of [midInstall, free]) await would(machine, "WouldInstall");
  await would(installed, "WouldPowerOn");
  await eventually(() => expect(midInstall.consoleLog.join()).toContain("503"));
  await untouched();

  const { health, log } = site.stack.services.controller;
  const metrics = await (await fetch(`http://${health}/metrics`)).text();
  expect(metrics).toContain('ingot_servers_withheld{action="Wipe"} 3');
  expect(await readFile(log, "utf8")).toMatch(new RegExp(`${installed.uuid}.*would switch it on`));
});

test("a machine that restarts gets no installer, and an agent that asks is refused", async () => {
  using agent = new AgentClient(site.stack);
  expect((await agent.script(midInstall.uuid, midInstall.macs[0])).text).not.toContain("kernel");

  const { session } = await agent.register(released.uuid, released.macs[0]);
  const attempt = { orderId: recordsOf(await site.server(released)).wipe.id, runId: crypto.randomUUID() };
  expect(await refusalOf(agent.rpc.beginWipe({ attempt }, session))).toMatch(/^FailedPrecondition.*observe-only/);

  const sessionManager = new Http2SessionManager(`http://${site.stack.addresses.http}`);
  const stock = createClient(legacy.Agent, createGrpcTransport({ baseUrl: sessionManager.authority, sessionManager }));
  const hardware = { system: { uuid: released.uuid }, network: { interfaces: [{ mac: released.macs[0] }] } };
  const bmcInfo = { ip: "127.0.0.1", user: "sidero", pass: "secret" };
  const refusals = await Promise.all(
    [stock.createServer({ hardware }), stock.updateBMCInfo({ uuid: released.uuid, bmcInfo })].map(refusalOf),
  );
  sessionManager.abort();
  expect(refusals).toEqual([expect.stringContaining("observe-only"), expect.stringContaining("observe-only")]);
});

test("power-service holds back by itself, while the controller asks for a restart", async () => {
  const before = await evidenceOf(released);
  await site.stack.services.controller.stop();
  await site.stack.services.controller.start({ "observe-only": false, "server-reboot-timeout": "20m" });
  await eventually(async () => expect((await site.server(released)).status.powerRequest.action).toBe("cycle"));
  await polledAgain(released);
  expect(await evidenceOf(released)).toEqual(before);
});

test("afterwards all of it is done, and no time-out has run meanwhile", async () => {
  await site.restart({ observeOnly: false });
  for (const machine of [midWipe, released, discovered]) {
    const { status } = await site.reaches(machine, "Available");
    expect(findCondition(status.conditions, "ObserveOnly")).toBeUndefined();
    expect(await isBlank(machine)).toBe(true);
  }
  await Promise.all([site.runs(midInstall, installing), site.runs(installed, kept), site.runs(free, waiting)]);
  expect(powerLogOf(midWipe)).toEqual(["on by button", "off by bmc"]);
  expect(powerLogOf(midInstall).filter((entry) => entry === "off by bmc")).toHaveLength(1);
});
