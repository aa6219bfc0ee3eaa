import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { create, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { metalMachines, type ServerBinding, serverBindings, servers } from "@ingot/api";
import { openTimeline } from "@ingot/events";
import { secretData, secrets, secretText } from "@ingot/kube";
import { annotationsFor, recordsOf } from "@ingot/lifecycle";
import { eventually } from "@ingot/local-cluster";
import { StepSchema } from "@ingot/proto";
import * as talos from "@ingot/proto/sidero";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { joinTokenOf, newWireguardKey, provision, Site } from "../src/site/index.ts";

let site: Site;

beforeAll(async () => {
  site = await Site.open({ set: { "link-service": { "negative-address-filter": "10.96.0.0/12,fe80::/10" } } });
  // These tests write allocations by hand, in states that the controller would not leave alone.
  await site.stack.services.controller.stop();
});
afterAll(() => site[Symbol.asyncDispose]());

const key = (): string => newWireguardKey().publicKey;
const bindingOf = async (name: string): Promise<ServerBinding> => (await site.kube.get(serverBindings, name))!;
const ask = (nodeUuid: string, joinToken?: string, nodePublicKey = key(), at = site.stack.addresses.http) =>
  provision(at, { nodeUuid, nodePublicKey, joinToken });
const linkLog = () => readFile(site.stack.services["link-service"].log, "utf8");
const published = async (field: string) => secretText(await site.kube.get(secrets, "ingot-system/ingot-link"), field)!;

function bind(name: string, allocation: string): Promise<ServerBinding> {
  return site.kube.create(serverBindings, {
    metadata: { name, labels: { "cluster.x-k8s.io/cluster-name": "blue" } },
    spec: { metalMachineRef: { kind: "MetalMachine", namespace: "default", name: `for-${name}` }, allocation },
  });
}

/** A Server that has been handed out. */
async function allocated({ uuid = "", tokenless = false } = {}) {
  const [name, allocation] = [randomUUID(), randomUUID()];
  const server = await site.kube.create(servers, {
    metadata: { name },
    spec: { accepted: true, hardware: { system: { uuid: uuid || name } } },
  });
  const since = new Date().toISOString();
  const holder = { server: server.metadata.uid, allocation, owner: "a/b", disks: 1, since, restarts: 0, tokenless };
  await site.kube.swap(servers, server, { annotations: annotationsFor({ holder }) });
  await bind(name, allocation);
  return { name, allocation, token: await joinTokenOf(site.kube, name) };
}

async function orderWipe(name: string, allocation: string): Promise<void> {
  const server = (await site.kube.get(servers, name))!;
  const order = { server: server.metadata.uid, id: "1", allocation, since: new Date().toISOString() };
  const wipe = { ...order, cause: "Released", restartFirst: true, restarts: 0, maxAttempts: 3 } as const;
  await site.kube.swap(servers, server, { annotations: annotationsFor({ wipe }) });
}

async function dialler(field: "events" | "logs", localAddress: string): Promise<() => Socket> {
  const [host, port] = (await published(field)).split(":");
  return () => connect({ host, port: Number(port), localAddress });
}

/** Speaks to the sink and the log receiver from one tunnel address. */
function sender(address: string) {
  return {
    async publish<T extends DescMessage>(schema: T, event: MessageInitShape<T>): Promise<void> {
      const baseUrl = `http://${await published("events")}`;
      const sessionManager = new Http2SessionManager(
        baseUrl,
        {},
        { createConnection: await dialler("events", address) },
      );
      const sink = createClient(talos.EventSinkService, createGrpcTransport({ baseUrl, sessionManager }));
      await sink.publish({ data: anyPack(schema, create(schema, event)) }).finally(() => sessionManager.abort());
    },
    /** Resolves when the receiver has closed the connection. */
    async log(text: string, { end = true } = {}): Promise<void> {
      const socket = (await dialler("logs", address))().resume();
      socket[end ? "end" : "write"](text);
      await once(socket, "close").catch(() => undefined);
    },
  };
}

async function linked() {
  const node = await allocated();
  const [address = ""] = (await ask(node.name, node.token)).nodeAddressPrefix.split("/");
  return { ...node, address, ...sender(address) };
}

async function conditionsOf(name: string): Promise<Record<string, string>> {
  const conditions = (await bindingOf(name)).status?.conditions ?? [];
  return Object.fromEntries(conditions.map(({ type, status, reason }) => [type, reason ?? status]));
}

async function timelineOf(server: string): Promise<string[]> {
  const timeline = openTimeline({ url: site.stack.nats.url, source: "test", log: site.kube.log });
  const events = await timeline.read({ server, macs: [], logs: true });
  return events.map(({ step, detail }) => `${StepSchema.value[step].localName} ${detail}`);
}

describe("grpcurl at boot-service's one port", () => {
  test.concurrent("gets a tunnel with the token, which keeps its address and takes each new key", async () => {
    const { name, token } = await allocated();
    const given = await ask(name.toUpperCase(), token);
    expect(given).toEqual({
      serverEndpoint: ["127.0.0.1:51821"],
      serverPublicKey: expect.stringMatching(/^[\w+/]{43}=$/),
      nodeAddressPrefix: expect.stringMatching(/^127\.83\.\d+\.\d+\/16$/),
      serverAddress: "127.83.0.1",
    });
    const publicKey = key();
    expect(await ask(name, token, publicKey)).toEqual(given);
    const { spec, metadata } = await bindingOf(name);
    expect(spec.siderolink).toEqual({ address: given.nodeAddressPrefix, publicKey });

    await ask(name, token, publicKey);
    expect((await bindingOf(name)).metadata.resourceVersion).toBe(metadata.resourceVersion);
  });

  test.concurrent("is refused with a UUID alone, another's token, another's key or a bad one", async () => {
    const [{ name, token }, other] = await Promise.all([allocated(), linked()]);
    await expect(ask(name)).rejects.toThrow(/Unauthenticated[^]*A UUID is not enough/);
    await expect(ask(name, `${name}.${other.token.split(".")[1]}`)).rejects.toThrow("PermissionDenied");
    await expect(ask(name, other.token)).rejects.toThrow("NotFound");
    await expect(ask(randomUUID())).rejects.toThrow("NotFound");
    await expect(ask(name, token, "short")).rejects.toThrow("InvalidArgument");
    const taken = (await bindingOf(other.name)).spec.siderolink!.publicKey;
    await expect(ask(name, token, taken)).rejects.toThrow("AlreadyExists");

    expect((await bindingOf(name)).spec.siderolink).toBeUndefined();
    await eventually(async () => expect((await timelineOf(name)).join()).toContain("Refused a tunnel: A UUID is not"));
  });

  test.concurrent("needs no token for an adopted allocation, unless the UUID is ambiguous", async () => {
    const { name } = await allocated({ tokenless: true });
    const { nodeAddressPrefix } = await ask(name);

    const twin = await allocated({ uuid: name });
    await expect(ask(name)).rejects.toThrow(/FailedPrecondition[^]*Several Servers/);
    expect((await ask(name, twin.token)).nodeAddressPrefix).not.toBe(nodeAddressPrefix);
  });

  test.concurrent("keeps its token when the binding is rebuilt, and loses it with the allocation", async () => {
    const { name, allocation, token } = await linked();
    await site.kube.delete(serverBindings, name);
    await bind(name, allocation);
    expect((await ask(name, token)).nodeAddressPrefix).toBe((await bindingOf(name)).spec.siderolink?.address);

    await orderWipe(name, allocation);
    await expect(ask(name, token)).rejects.toThrow("NotFound");
    await site.kube.delete(serverBindings, name);
    await bind(name, randomUUID());
    await expect(ask(name, token)).rejects.toThrow("PermissionDenied");
  });

  test.concurrent("is given a new address in place of one that a copied binding has too", async () => {
    const [original, copy] = await Promise.all([linked(), allocated()]);
    const siderolink = { address: `${original.address}/16`, publicKey: key() };
    await site.kube.patch(serverBindings, copy.name, { spec: { siderolink } });
    await eventually(() => expect(original.publish(talos.AddressEventSchema, {})).rejects.toThrow("No allocation"));

    expect((await ask(copy.name, copy.token)).nodeAddressPrefix).not.toBe(siderolink.address);
    await original.publish(talos.AddressEventSchema, { hostname: "original" });
    expect((await bindingOf(original.name)).spec.hostname).toBe("original");
  });

  test.concurrent("cannot re-key without end", async () => {
    const { name, token } = await allocated();
    const baseUrl = `http://${site.stack.addresses.http}`;
    const sessionManager = new Http2SessionManager(baseUrl);
    const client = createClient(talos.ProvisionService, createGrpcTransport({ baseUrl, sessionManager }));
    const request = { nodeUuid: name, nodePublicKey: key(), joinToken: token };
    await eventually(() => expect(client.provision(request)).rejects.toThrow("Too many requests")).finally(() =>
      sessionManager.abort(),
    );
  });
});

describe("events", () => {
  const reboot = { sequence: "install", error: { message: "sequence failed: unix.Reboot(1234567)" } };
  const isInstalled = async (name: string) => recordsOf((await site.kube.get(servers, name))!).installed !== undefined;

  test.concurrent("tell an install in conditions, without the config's secrets, and record its end", async () => {
    const { name, publish } = await linked();
    await publish(talos.ConfigLoadErrorEventSchema, { error: "unknown keys found:\nmachine:\n  tokken: hunter2\n" });
    expect((await bindingOf(name)).status?.conditions).toMatchObject([
      {
        type: "TalosConfigLoaded",
        status: "False",
        severity: "Error",
        message: "unknown keys found: machine: tokken:",
      },
    ]);

    await publish(talos.PhaseEventSchema, { phase: "install" });
    await publish(talos.PhaseEventSchema, { phase: "saveConfig" });
    const configured = { TalosConfigLoaded: "True", TalosConfigValidated: "True" };
    expect(await conditionsOf(name)).toEqual({ ...configured, TalosInstalled: "TalosInstallationInProgress" });
    expect(await isInstalled(name)).toBe(false);

    await publish(talos.SequenceEventSchema, reboot);
    expect(await conditionsOf(name)).toEqual({ ...configured, TalosInstalled: "True" });
    expect(await isInstalled(name)).toBe(true);
    await eventually(async () => expect(await timelineOf(name)).toContain("INSTALLED Talos reported it"));
    expect((await timelineOf(name)).join() + (await linkLog())).not.toContain("hunter2");
  });

  test.concurrent("set the addresses and the host name, and write only differences", async () => {
    const { name, address, publish } = await linked();
    const event = { hostname: "node-1", addresses: ["192.0.2.7", address, "10.96.0.1", "fe80::1", "nonsense"] };
    const tell = async (): Promise<ServerBinding> => {
      await publish(talos.AddressEventSchema, event);
      await publish(talos.SequenceEventSchema, { sequence: "boot", action: talos.SequenceEvent_Action.START });
      return bindingOf(name);
    };
    const written = await tell();
    expect(written.spec).toMatchObject({ hostname: "node-1", addresses: ["192.0.2.7"] });
    expect(await tell()).toEqual(written);
  });

  test.concurrent(
    "are refused from a stranger and once the allocation has ended, if they would change something",
    async () => {
      const stranger = sender("127.84.0.9");
      await expect(stranger.publish(talos.SequenceEventSchema, reboot)).rejects.toThrow("No allocation");
      await stranger.publish(talos.TaskEventSchema, { task: "anything" });
      await stranger.publish(talos.ProvisionRequestSchema, {});

      const { name, allocation, publish } = await linked();
      await orderWipe(name, allocation);
      await expect(publish(talos.SequenceEventSchema, reboot)).rejects.toThrow("No allocation");
      expect([await isInstalled(name), await conditionsOf(name)]).toEqual([false, {}]);
    },
  );
});

describe("logs", () => {
  test.concurrent("are printed with whose they are, and go on the timeline, without tokens", async () => {
    const owner = { apiVersion: "cluster.x-k8s.io/v1beta2", kind: "Machine", name: "blue-0", uid: randomUUID() };
    const { name, token, log } = await linked();
    await site.kube.create(metalMachines, {
      metadata: { namespace: "default", name: `for-${name}`, ownerReferences: [owner] },
      spec: {},
    });
    const msg = `Command line: siderolink.api=grpc://a:1?jointoken=${token} quiet`;
    const told = "Command line: siderolink.api=grpc://a:1?jointoken=[redacted] quiet";
    await eventually(async () => {
      await log(JSON.stringify({ msg, seq: 1, server_uuid: "forged" }));
      const line = (await linkLog()).split("\n").findLast((each) => each.includes(`"metal_machine":"for-${name}"`));
      expect(JSON.parse(line ?? "{}")).toEqual({
        ...{ msg: told, seq: 1, service: "machine", server_uuid: name, cluster: "blue" },
        ...{ namespace: "default", metal_machine: `for-${name}`, machine: "blue-0" },
      });
    });
    await eventually(async () => expect(await timelineOf(name)).toContain(`MACHINE_LOG ${told}`));
  });

  test.concurrent("beyond the burst are delayed and not lost", async () => {
    const { name, log } = await linked();
    const lines = Array.from({ length: 85 }, (_, seq) => JSON.stringify({ seq, padding: " ".repeat(62 * 1024) }));
    await log(lines.join(""));
    await eventually(async () => {
      const printed = (await linkLog()).split("\n").filter((line) => line.includes(`"server_uuid":"${name}"`));
      expect(printed.length).toBe(lines.length);
    });
  });

  test.concurrent("lose their oldest connection to a ninth, and the rest with the allocation", async () => {
    const { name, allocation, address } = await linked();
    const dial = await dialler("logs", address);
    const sockets: Socket[] = [];
    while (sockets.length < 9) {
      sockets.push(
        dial()
          .resume()
          .on("error", () => undefined),
      );
      await once(sockets.at(-1)!, "connect");
    }
    const closed = () => sockets.flatMap((socket, index) => (socket.destroyed ? [index] : []));
    await eventually(() => expect(closed()).toEqual([0]));

    await orderWipe(name, allocation);
    await eventually(() => {
      for (const socket of sockets) socket.write("{}");
      expect(closed()).toHaveLength(9);
    });
  });

  test.concurrent("end at bad JSON, and are not taken from a stranger", async () => {
    await (await linked()).log('{"msg":"before the fault"}{"msg":oops}{"msg":"after the fault"}', { end: false });
    await sender("127.84.0.9").log('{"msg":"from a stranger"}', { end: false });
    const printed = await linkLog();
    expect(printed).toContain("before the fault");
    expect(printed).not.toMatch(/after the fault|from a stranger|oops/);
  });
});

describe("the installation", () => {
  const source = async () => (await site.kube.get(secrets, "default/siderolink"))!;

  test("has a Secret that moves with clusterctl, and comes back unchanged if it is deleted", async () => {
    const { data, metadata } = await source();
    expect(metadata.labels).toEqual({ "clusterctl.cluster.x-k8s.io/move": "" });
    await site.kube.delete(secrets, "default/siderolink");
    await eventually(async () => expect((await source()).data).toEqual(data));
  });

  test("follows a Secret that arrives after its own, so that old tokens work again", async () => {
    const { name, token } = await allocated();
    const { data } = await source();
    const { privateKey, publicKey } = newWireguardKey();
    await site.kube.patch(secrets, "default/siderolink", { data: secretData({ "private-key": privateKey }) });
    const given = await eventually(async () => {
      const other = await joinTokenOf(site.kube, name);
      expect(other).not.toBe(token);
      return ask(name, other);
    });
    expect(given.serverPublicKey).toBe(publicKey);
    await expect(ask(name, token)).rejects.toThrow("PermissionDenied");

    await site.kube.patch(secrets, "default/siderolink", { data });
    await eventually(() => ask(name, token));
    await eventually(async () => expect(await joinTokenOf(site.kube, name)).toBe(token));
  });

  test("has a standby that provisions, here by UUID alone, and takes over the sink", async () => {
    const { name } = await allocated();
    const standby = await site.stack.addReplica("link-service", { "provision-auth": "none" });
    const given = await ask(name, undefined, key(), `127.0.0.1:${String(standby.flags.port)}`);
    expect(await (await fetch(`http://${standby.health}/metrics`)).text()).toContain("\ningot_link_tunnel_up 0\n");

    await site.stack.services["link-service"].stop();
    const { publish } = sender(given.nodeAddressPrefix.replace("/16", ""));
    await eventually(() => publish(talos.AddressEventSchema, { hostname: "heard-by-standby" }));
    expect((await bindingOf(name)).spec.hostname).toBe("heard-by-standby");
  });
});
