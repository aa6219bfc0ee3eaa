import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { servers } from "@ingot/api";
import { findCondition, secrets, secretText } from "@ingot/kube";
import { recordsOf } from "@ingot/lifecycle";
import { eventually, findProgram } from "@ingot/local-cluster";
import { AgentClient, randomMac, Site } from "../src/site/index.ts";

const protos = join(import.meta.dirname, "../../proto");
let site: Site;

beforeAll(async () => {
  site = await Site.open({ set: { "agent-api": { "allow-legacy-agent": true, "server-reboot-timeout": "1s" } } });
});
afterAll(() => site[Symbol.asyncDispose]());

/** The reply, or for a refusal its code and message. */
async function grpcurl(method: string, request: object, address = site.stack.addresses.http) {
  const files = ["-import-path", protos, "-proto", "sidero/agent/agent.proto", "-proto", "sidero/events/sink.proto"];
  const child = spawn(await findProgram("grpcurl"), ["-plaintext", ...files, "-d", "@", address, method]);
  child.stdin.end(JSON.stringify(request));
  const [out, error, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return status === 0 ? JSON.parse(out) : error.replace(/^ERROR:\s+Code: (\w+)\s+Message:/, "$1:").trim();
}

const disk = { type: "NVMe", size: 3 * 2 ** 30, model: "M", serial: "S1", name: "nvme0", deviceName: "/dev/nvme0n1" };
const login = { user: "sidero", pass: "Secret0Password1" };
const toldToWipe = { wipe: true, insecureWipe: true, rebootTimeout: 1 };
// Nothing listens on the discard port of this host.
const bmcAddress = { ip: "127.0.0.1", port: 9 };

function stockMachine(uuid = randomUUID()) {
  const mac = randomMac();
  const nic = { index: 2, name: "eth0", flags: "up|broadcast", mtu: 1500, mac, addresses: ["127.0.0.1/8"] };
  const hardware = {
    system: { uuid, manufacturer: "Acme" },
    compute: { totalCoreCount: 4, processorCount: 1, processors: [{ manufacturer: "Intel", speed: 2400 }] },
    memory: { totalSize: 8200, moduleCount: 1, modules: [{ type: "DDR4", size: 8200 }] },
    storage: { totalSize: disk.size, deviceCount: 1, devices: [disk] },
    network: { interfaceCount: 2, interfaces: [nic, { index: 3, name: "sit0", mac: "00:00:00:00" }] },
  };
  const server = async () => (await site.kube.get(servers, uuid))!;
  return {
    uuid,
    mac,
    hardware,
    server,
    records: async () => recordsOf(await server()),
    boot: (changes = {}) =>
      grpcurl("api.Agent/CreateServer", { hostname: "old", hardware: { ...hardware, ...changes } }),
    call: (method: string, fields = {}) => grpcurl(`api.Agent/${method}`, { uuid, ...fields }),
    edit: (patch) => site.kube.patch(servers, uuid, patch),
    reaches: (phase: string, reason: string) =>
      eventually(async () => {
        const { status } = await server();
        expect([status?.phase, findCondition(status?.conditions, "Ready")?.reason]).toEqual([phase, reason]);
        return status!;
      }),
  };
}

async function dueForWipe() {
  const machine = stockMachine();
  await machine.boot();
  await machine.edit({ spec: { accepted: true } });
  await machine.reaches("Wiping", "Wiping");
  return machine;
}

const notTold = /^FailedPrecondition: The stock agent was not told to wipe/;
const notItsBmc = /^PermissionDenied: The stock agent may set a BMC only/;

describe("the stock agent, through boot-service's port,", () => {
  test.concurrent("takes a machine from discovery to Available, and through a release", async () => {
    const machine = stockMachine();
    expect(await machine.boot()).toEqual({});
    const { system, compute, network } = machine.hardware;
    const stored = { type: "NVMe", size: disk.size, productName: "M", serialNumber: "S1", name: "nvme0" };
    expect((await machine.server()).spec).toEqual({
      accepted: false,
      hostname: "old",
      hardware: {
        system,
        compute,
        network,
        memory: { ...machine.hardware.memory, totalSize: "8 GB" },
        storage: { totalSize: "3 GB", deviceCount: 1, devices: [{ ...stored, deviceName: disk.deviceName }] },
      },
    });
    const address = [{ type: "InternalIP", address: "192.0.2.7" }];
    expect(await machine.call("ReconcileServerAddresses", { address })).toEqual({});
    expect(await machine.call("MarkServerAsWiped")).toMatch(notTold);
    expect(await machine.call("UpdateBMCInfo", { bmcInfo: bmcAddress })).toMatch(notItsBmc);
    await eventually(async () => expect((await machine.server()).status?.addresses).toEqual(address));

    await machine.edit({ spec: { accepted: true } });
    await machine.reaches("Wiping", "Wiping");
    expect(await machine.call("MarkServerAsWiped")).toMatch(notTold);
    expect(await machine.boot()).toEqual({ ...toldToWipe, setupBmc: true });
    const { aliveAt } = (await machine.records()).attempt!;
    await eventually(async () => {
      expect(await machine.call("Heartbeat")).toEqual({});
      expect((await machine.records()).attempt?.aliveAt).not.toBe(aliveAt);
    });
    expect(await machine.call("MarkServerAsWiped")).toEqual({});
    expect(await machine.call("MarkServerAsWiped")).toEqual({});
    await machine.reaches("Wiping", "AwaitingBmc");
    // This machine has no BMC, so the agent restarts it.
    expect(await machine.boot()).toEqual({});
    expect(await machine.reaches("Available", "Clean")).toMatchObject({
      isClean: true,
      lastWipe: { cause: "Accepted", disks: [{ outcome: "Wiped", method: "Quick", reason: "NotReadBack" }] },
    });

    const claim = await site.claim({ serverRef: { name: machine.uuid } });
    await machine.reaches("Provisioning", "Booting");
    const inUse = await machine.server();
    expect(await machine.boot({ memory: {} })).toEqual({});
    expect(await machine.call("MarkServerAsWiped")).toMatch(notTold);
    expect(await machine.call("Heartbeat")).toMatch(notTold);
    expect(await machine.call("UpdateBMCInfo", { bmcInfo: { ...bmcAddress, ...login } })).toMatch(notItsBmc);
    expect(await machine.call("ReconcileServerAddresses", { address })).toMatch(/^FailedPrecondition: .* in use/);
    expect([(await machine.server()).spec, await machine.records()]).toEqual([inUse.spec, recordsOf(inUse)]);

    await site.release(claim);
    await machine.reaches("Wiping", "Wiping");
    expect(await machine.boot({ storage: {} })).toMatchObject(toldToWipe);
    expect(await machine.call("MarkServerAsWiped")).toMatch(/^FailedPrecondition: .* 1 disks were handed out/);
    expect(await machine.boot()).toMatchObject(toldToWipe);
    expect(await machine.call("MarkServerAsWiped")).toEqual({});
    await machine.boot();
    expect(await machine.reaches("Available", "Clean")).toMatchObject({ lastWipe: { cause: "Released" } });
  });

  test.concurrent("gives a Server its first BMC after the wipe, and its second call keeps the port", async () => {
    const machine = await dueForWipe();
    await machine.boot();
    await machine.call("MarkServerAsWiped");
    expect(await machine.call("UpdateBMCInfo", { bmcInfo: login })).toMatch(/^InvalidArgument: bmc_info.ip is missing/);
    expect(await machine.call("UpdateBMCInfo", { bmcInfo: bmcAddress })).toEqual({});
    expect((await machine.server()).spec.bmc).toEqual({ endpoint: "127.0.0.1", port: 9 });
    expect(await machine.call("UpdateBMCInfo", { bmcInfo: { ip: "127.0.0.2" } })).toMatch(/not the agent's to set/);
    expect(await machine.call("UpdateBMCInfo", { bmcInfo: login })).toEqual({});

    const name = { namespace: "default", name: `${machine.uuid}-bmc` };
    const from = (key: string) => ({ secretKeyRef: { ...name, key } });
    const bmc = { endpoint: "127.0.0.1", port: 9, userFrom: from("user"), passFrom: from("pass") };
    expect((await machine.server()).spec.bmc).toEqual(bmc);
    expect(await machine.call("UpdateBMCInfo", { bmcInfo: { ...login, pass: "other" } })).toMatch(notItsBmc);
    expect(secretText(await site.kube.get(secrets, name), "pass")).toBe(login.pass);
    // It is switched off, and not taken for a clean machine that someone has switched on.
    await eventually(async () => expect((await machine.server()).status?.powerRequest?.action).toBe("off"));
  });

  test.concurrent("wipes a Server that arrived accepted only when an operator asks", async () => {
    const machine = stockMachine();
    await site.kube.create(servers, { metadata: { name: machine.uuid }, spec: { accepted: true } });
    await machine.reaches("Discovered", "AwaitingInspection");
    expect(await machine.boot()).toEqual({});
    expect(await machine.call("MarkServerAsWiped")).toMatch(notTold);
    const { wipeCode } = await machine.reaches("Held", "DataFound");
    expect(await machine.boot()).toEqual({});

    await machine.edit({ metadata: { annotations: { "ingot.dev/wipe": wipeCode } } });
    await machine.reaches("Wiping", "Wiping");
    expect(await machine.boot()).toMatchObject(toldToWipe);
  });

  test.concurrent("cannot end a wipe that Ingot's agent began", async () => {
    const machine = await dueForWipe();
    using agent = new AgentClient(site.stack);
    const { session } = await agent.register(machine.uuid, machine.mac);
    const { orderId } = (await agent.order(session, "wipe")).order.value;
    await agent.rpc.beginWipe({ attempt: { orderId, runId: randomUUID() } }, session);
    expect(await machine.call("MarkServerAsWiped")).toMatch(notTold);
  });

  test.concurrent("is refused a UUID that two Servers have", async () => {
    const machine = await dueForWipe();
    expect(await stockMachine(machine.uuid).boot()).toEqual({});
    expect(await machine.boot()).toMatch(/^FailedPrecondition: .* has none of its own/);
    for (const method of ["MarkServerAsWiped", "Heartbeat", "ReconcileServerAddresses"]) {
      expect(await machine.call(method)).toMatch(/^FailedPrecondition: 2 Servers have this UUID/);
    }
    expect((await machine.records()).attempt).toBeUndefined();
  });

  test.concurrent("registers a machine without SMBIOS data by its MAC", async () => {
    const { boot, mac } = stockMachine();
    for (const _ of [1, 2]) expect(await boot({ system: null, compute: null, memory: null })).toEqual({});
    const found = (await site.kube.list(servers)).filter((server) => JSON.stringify(server.spec).includes(mac));
    expect(found.map(({ spec }) => Object.keys(spec.hardware!))).toEqual([["network", "storage", "system"]]);
  });

  const { hardware, uuid } = stockMachine();
  test.concurrent.each([
    ["CreateServer", {}, /^InvalidArgument: request.hardware: /],
    ["CreateServer", { hardware, hostname: "h".repeat(257) }, /^InvalidArgument: request.hostname: .*256/],
    ["CreateServer", { hardware: { network: {} } }, /^InvalidArgument: .* needs the interface/],
    ["CreateServer", { hardware, hostname: "h".repeat(2 ** 21) }, /^ResourceExhausted: /],
    ["Heartbeat", { uuid: "../x" }, /^InvalidArgument: uuid: is not a UUID/],
    ["MarkServerAsWiped", { uuid }, /^NotFound: No Server has this UUID/],
    ["ReconcileServerAddresses", { uuid, address: [{ type: "InternalIP", address: "x" }] }, /is not an IP address/],
    ["UpdateBMCInfo", { uuid, bmcInfo: { ip: "0.0.0.0" } }, /^InvalidArgument: bmc_info.ip: /],
    ["UpdateBMCInfo", { uuid, bmcInfo: { user: "sidero" } }, /needs both user and pass/],
  ])("is refused bad request %# to %s", async (method, request, refusal) => {
    expect(await grpcurl(`api.Agent/${method}`, request)).toMatch(refusal);
  });
});

test("other gRPC services are unimplemented, and HTTP on the same port goes on", async () => {
  expect(await grpcurl("events.EventSinkService/Publish", {})).toMatch(/^Unimplemented: /);
  expect((await fetch(`http://${site.stack.addresses.http}/boot.ipxe`)).status).toBe(200);
  expect((await fetch(`http://${site.stack.addresses.http}/configdata?token=bad`)).status).toBe(401);
});

test("without --allow-legacy-agent every method is refused", async () => {
  const replica = await site.stack.addReplica("agent-api", { "allow-legacy-agent": false });
  for (const method of [
    "CreateServer",
    "MarkServerAsWiped",
    "Heartbeat",
    "ReconcileServerAddresses",
    "UpdateBMCInfo",
  ]) {
    const refusal = await grpcurl(`api.Agent/${method}`, {}, `127.0.0.1:${replica.flags["legacy-port"]}`);
    expect(refusal).toMatch(/^PermissionDenied: .*--allow-legacy-agent/);
  }
});

test("while Ingot only observes, the stock agent is not told to wipe", async () => {
  const machine = await dueForWipe();
  const { flags } = await site.stack.addReplica("agent-api", { "observe-only": true });
  const request = { hardware: machine.hardware };
  expect(await grpcurl("api.Agent/CreateServer", request, `127.0.0.1:${flags["legacy-port"]}`)).toMatch(/observe-only/);
  expect((await machine.records()).attempt).toBeUndefined();
});
