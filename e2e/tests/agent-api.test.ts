import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { connect } from "node:net";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { servers } from "@ingot/api";
import { secrets, secretText } from "@ingot/kube";
import { eventually, findProgram } from "@ingot/local-cluster";
import { parseKeyRing, signToken } from "@ingot/pki/tokens";
import { AgentClient, bearer, inventoryOf, randomMac, refusalOf, Site } from "../src/site/index.ts";

let site: Site;
let agent: AgentClient;
let pids;
beforeAll(async () => {
  site = await Site.open();
  agent = new AgentClient(site.stack);
  pids = site.stack.pids();
});
afterAll(async () => {
  agent[Symbol.dispose]();
  await site[Symbol.asyncDispose]();
});

async function registered() {
  const [uuid, mac] = [randomUUID(), randomMac()];
  return { uuid, mac, ...(await agent.register(uuid, mac)) };
}

async function wiping() {
  const machine = await registered();
  await site.kube.patch(servers, machine.name, { spec: { accepted: true } });
  const attempt = { orderId: (await agent.order(machine.session, "wipe")).order.value.orderId, runId: randomUUID() };
  await agent.rpc.beginWipe({ attempt }, machine.session);
  return { ...machine, attempt };
}

const wiped = {
  deviceName: "/dev/sda",
  serial: "S1",
  outcome: { case: "wiped", value: { method: 1, verifiedBytes: 4096n } },
};
const bmc = { address: "127.0.0.1", port: 9, user: "ingot", password: "Secret-Password1" };

describe("protocols", () => {
  test("gRPC works as Connect does", async () => {
    const [uuid, mac] = [randomUUID(), randomMac()];
    const reply = await agent.grpc.register(
      { inventory: inventoryOf(uuid.toUpperCase(), mac) },
      bearer(await agent.bootToken(uuid, mac)),
    );
    expect(reply.serverName).toBe(uuid);
  });

  test("curl registers over HTTP/1.1 with JSON, trusting only the pin from the kernel command line", async () => {
    const [uuid, mac] = [randomUUID(), randomMac()];
    const { text } = await agent.script(uuid, mac);
    const pin = Buffer.from(/ingot\.pins=([\w-]+)/.exec(text)[1], "base64url").toString("base64");
    const { stdout } = await promisify(execFile)(await findProgram("curl"), [
      ...["-sS", "--noproxy", "*", "--http1.1", "--insecure", "--pinnedpubkey", `sha256//${pin}`],
      ...["-H", `authorization: Bearer ${/ingot\.token=(\S+)/.exec(text)[1]}`, "-H", "content-type: application/json"],
      ...["-d", JSON.stringify({ inventory: { system: { uuid }, interfaces: [{ mac }] } })],
      `https://${site.stack.addresses.agentApi}/ingot.agent.v1.AgentService/Register`,
    ]);
    expect(JSON.parse(stdout).serverName).toBe(uuid);
  });

  test("a compressed request is refused unread", async () => {
    const [uuid, mac] = [randomUUID(), randomMac()];
    const run = promisify(execFile)(await findProgram("curl"), [
      ...["-sS", "--noproxy", "*", "--insecure", "--data-binary", "@-", "-H", "content-encoding: gzip"],
      ...["-H", `authorization: Bearer ${await agent.bootToken(uuid, mac)}`, "-H", "content-type: application/json"],
      `https://${site.stack.addresses.agentApi}/ingot.agent.v1.AgentService/Register`,
    ]);
    run.child.stdin.end(gzipSync(JSON.stringify({ inventory: { system: { uuid }, interfaces: [{ mac }] } })));
    expect(JSON.parse((await run).stdout).code).toBe("unimplemented");
    expect(await site.kube.get(servers, uuid)).toBeUndefined();
  });

  test("an agent's calls take turns, so that its writes do not conflict", async () => {
    const { name, mac, session } = await registered();
    await eventually(async () => expect((await site.kube.get(servers, name)).status).toBeDefined());
    const report = (host) =>
      agent.rpc.reportAddresses({ interfaces: [{ mac, addresses: [`192.0.2.${host}/24`] }] }, session);
    const conflicts = async () => {
      const metrics = await (await fetch(`http://${site.stack.services["agent-api"].health}/metrics`)).text();
      return metrics.match(/^ingot_kube_requests_total\{method="PATCH",resource="servers",code="4.*/gm);
    };
    const before = await conflicts();
    await Promise.all(Array.from({ length: 12 }, (_, index) => report(index + 1)));
    expect(await conflicts()).toEqual(before);
  });

  test("the stream renews the session, and addresses reach the status", async () => {
    const { name, mac, session } = await registered();
    const { sessionToken, tlsPins } = await agent.order(session, "wait");
    expect(tlsPins).toHaveLength(1);
    await agent.rpc.reportAddresses({ interfaces: [{ mac, addresses: ["2001:db8::5/64"] }] }, bearer(sessionToken));
    await eventually(async () =>
      expect((await site.kube.get(servers, name)).status.addresses).toEqual([
        { type: "InternalIP", address: "2001:db8::5" },
      ]),
    );
  });
});

describe("tokens", () => {
  test("a missing, altered, expired or misused one is refused, and makes no Server", async () => {
    const [uuid, mac] = [randomUUID(), randomMac()];
    const token = await agent.bootToken(uuid, mac);
    const keys = await site.kube.get(secrets, { namespace: site.stack.namespace, name: "ingot-boot-keys" });
    const expired = signToken(
      parseKeyRing(secretText(keys, "token-keys")),
      { purpose: "boot", uuid, mac, allocation: "" },
      -1,
    );
    const register = (options, inventory = inventoryOf(uuid, mac)) =>
      refusalOf(agent.rpc.register({ inventory }, options));

    expect(await register({})).toMatch(/^Unauthenticated: Send the boot token/);
    expect(await register(bearer(token.replace(/\.(.)/, ".A$1")))).toMatch(/^Unauthenticated: .*not signed/);
    expect(await register(bearer(expired))).toMatch(/^Unauthenticated: .*expired/);
    expect(await register((await registered()).session)).toMatch(/^Unauthenticated: .*another purpose/);
    expect(await register(bearer(token), inventoryOf(randomUUID(), mac))).toMatch(/^PermissionDenied/);
    expect(await register(bearer(token), inventoryOf(uuid, randomMac()))).toMatch(/^PermissionDenied/);
    expect(await refusalOf(agent.order(bearer(token), "wait"))).toMatch(/^Unauthenticated/);
    expect(await site.kube.get(servers, uuid)).toBeUndefined();
  });

  test("a session ends with its Server, and does not pass to a namesake", async () => {
    const { uuid, mac, name, session } = await registered();
    const stream = refusalOf(agent.order(session, "wipe"));
    await site.kubectl("delete", "server", name);
    expect(await stream).toMatch(/^NotFound/);
    await agent.register(uuid, mac);
    expect(await refusalOf(agent.rpc.reportAddresses({}, session))).toMatch(/^NotFound/);
  });

  test("a machine that calls too fast is slowed down, and no other is", async () => {
    const [noisy, quiet] = [await registered(), await registered()];
    await eventually(async () => {
      const refusals = await Promise.all(
        Array.from({ length: 200 }, () => refusalOf(agent.rpc.heartbeat({}, noisy.session))),
      );
      expect(refusals).toContainEqual(expect.stringMatching(/^ResourceExhausted/));
    });
    expect(await refusalOf(agent.rpc.reportAddresses({}, quiet.session))).toBe("not refused");
  });
});

describe("an inventory", () => {
  const disk = (deviceName) => ({ deviceName, sizeBytes: 1n });

  test.each([
    ["over 1 MiB", { hostname: "x".repeat(2 << 20) }, /^ResourceExhausted: .*1048576/],
    ["with a long string", { hostname: "x".repeat(257) }, /^InvalidArgument: inventory.hostname: .*256/],
    [
      "with too many disks",
      { disks: Array.from({ length: 257 }, (_, n) => disk(`/dev/d${n}`)) },
      /^InvalidArgument: inventory.disks: .*256/,
    ],
    ["with long lists of nothing", { disks: Array(8192).fill({}) }, /^InvalidArgument: .*over 8192 entries in all/],
    ["that names a disk twice", { disks: [disk("/dev/sda"), disk("/dev/sda")] }, /names a disk twice/],
    [
      "with an impossible size",
      { disks: [{ deviceName: "/dev/sda", sizeBytes: 2n ** 63n }] },
      /inventory.disks.0.sizeBytes/,
    ],
    ["with no interface", { interfaces: [] }, /needs the interface/],
    ["with a bad MAC", { interfaces: [{ mac: "$(reboot)" }] }, /is not a MAC address/],
    ["with a bad address", { interfaces: [{ mac: randomMac(), addresses: ["10.1/8"] }] }, /CIDR/],
    ["with a bad UUID", { system: { uuid: "../secrets" } }, /is not a UUID/],
  ])("%s is refused", async (_, change, refusal) => {
    const [uuid, mac] = [randomUUID(), randomMac()];
    using own = new AgentClient(site.stack);
    const inventory = { ...inventoryOf(uuid, mac), ...change };
    expect(await refusalOf(own.rpc.register({ inventory }, bearer(await own.bootToken(uuid, mac))))).toMatch(refusal);
    expect(await site.kube.get(servers, uuid)).toBeUndefined();
  });

  test("cannot drive the operator's terminal", async () => {
    const [uuid, mac] = [randomUUID(), randomMac()];
    const inventory = { ...inventoryOf(uuid, mac), hostname: "a\u001b[2J\nb\u202e" };
    await agent.rpc.register({ inventory }, bearer(await agent.bootToken(uuid, mac)));
    expect((await site.kube.get(servers, uuid)).spec.hostname).toBe("a\uFFFD[2J\uFFFDb\uFFFD");
  });

  test("is refreshed in place, but never with another machine's", async () => {
    const { uuid, mac, name, session } = await registered();
    await agent.rpc.refreshInventory(
      { inventory: { ...inventoryOf(uuid, mac), memoryModules: [{ sizeMb: 2047 }] } },
      session,
    );
    expect(await refusalOf(agent.rpc.refreshInventory({ inventory: inventoryOf(uuid, randomMac()) }, session))).toMatch(
      /^PermissionDenied/,
    );
    expect((await site.kube.get(servers, name)).spec.hardware.memory).toEqual({
      totalSize: "1 GB",
      moduleCount: 1,
      modules: [{ size: 2047 }],
    });
  });

  test("of a machine with no UUID finds the same Server again", async () => {
    const macs = [randomMac(), randomMac()];
    const first = await agent.register("", macs[0], macs[1]);
    expect((await agent.register("", macs[1])).name).toBe(first.name);
    expect((await agent.register("", randomMac())).name).not.toBe(first.name);
  });
});

describe("a wipe", () => {
  test("cannot be begun, reported or used to set a BMC on an unaccepted machine", async () => {
    const { name, session } = await registered();
    const attempt = { orderId: randomUUID(), runId: randomUUID() };
    const calls = [
      agent.rpc.beginWipe({ attempt }, session),
      agent.rpc.reportWipe({ attempt, disks: [wiped] }, session),
      agent.rpc.setBmc({ attempt, ...bmc }, session),
    ];
    for (const refusal of await Promise.all(calls.map(refusalOf))) expect(refusal).toMatch(/^FailedPrecondition/);
    expect(await site.kube.get(secrets, `default/${name}-bmc`)).toBeUndefined();
  });

  test("is believed only from its own attempt, with a sound result for every disk", async () => {
    const { name, session, attempt } = await wiping();
    const report = (disks, from = attempt) => refusalOf(agent.rpc.reportWipe({ attempt: from, disks }, session));

    expect(await report([])).toMatch(/^InvalidArgument: .*no result for \/dev\/sda/);
    expect(await report([{ ...wiped, serial: "S2" }])).toMatch(/^InvalidArgument: The inventory has no/);
    expect(await report([{ ...wiped, outcome: undefined }])).toMatch(/must be wiped, skipped or failed/);
    expect(await report([{ ...wiped, outcome: { case: "skipped", value: 0 } }])).toMatch(/no known reason/);
    expect(await report([wiped], { ...attempt, runId: randomUUID() })).toMatch(/^FailedPrecondition/);

    const excuse = { ...wiped, outcome: { case: "skipped", value: 1 } };
    expect((await agent.rpc.reportWipe({ attempt, disks: [excuse] }, session)).clean).toBe(false);
    await eventually(async () =>
      expect((await site.kube.get(servers, name)).status.lastWipe.disks[0].reason).toContain("skipped as empty"),
    );
    expect((await site.kube.get(servers, name)).status.isClean).toBe(false);
  });

  test("lets the agent set a first BMC, but not redirect it", async () => {
    const { name, session, attempt } = await wiping();
    const set = (change) => refusalOf(agent.rpc.setBmc({ attempt, ...bmc, ...change }, session));
    expect(await set({ address: "0.0.0.0" })).toMatch(/not the IP address of one host/);
    expect([await set({}), await set({})]).toEqual(["not refused", "not refused"]);
    expect(await set({ address: "127.0.0.2" })).toMatch(/^PermissionDenied/);
    expect(secretText(await site.kube.get(secrets, `default/${name}-bmc`), "pass")).toBe(bmc.password);
  });
});

test("after all that and some noise, no service has died or logged a secret", async () => {
  const [host, port] = site.stack.addresses.agentApi.split(":");
  await new Promise((resolve) =>
    connect(Number(port), host).on("error", resolve).on("close", resolve).end("GET / HTTP/1.0\r\n\r\n").resume(),
  );
  const { session } = await registered();
  await agent.order(session, "wait");

  expect(site.stack.pids()).toEqual(pids);
  for (const { health, log } of site.stack.started()) {
    expect((await fetch(`http://${health}/readyz`)).status).toBe(200);
    const text = await readFile(log, "utf8");
    expect(text).not.toContain(bmc.password);
    expect(text).not.toMatch(/\w{8}\.[\w-]{40,}\.[\w-]{43}/);
  }
});
