import { readFile } from "node:fs/promises";
import { type ServerBinding, serverBindings } from "@ingot/api";
import { findCondition, secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { command } from "../src/lab/command.ts";
import { ingot, startNetwork, story, TalosPeer } from "../src/lab/index.ts";
import { type Claim, joinTokenOf, newWireguardKey, type Provisioned, Site } from "../src/site/index.ts";

/** boot-service's relay. It shares this namespace with link-service, so it cannot have WireGuard's own port. */
const RELAY_PORT = 51_822;

const step = story();
const parts = new AsyncDisposableStack();
let site: Site;
let host: string;
let talos: TalosPeer;
let machine: Machine;
let claim: Claim;
let token: string;
let first: Provisioned;

const boot = (joinToken?: string) => talos.boot(site.stack.addresses.http, machine.uuid, joinToken);
const binding = async (): Promise<ServerBinding> => (await site.kube.get(serverBindings, machine.uuid))!;
const shown = async (what: string) => (await command("wg", ["show", "siderolink", what])).trim();
const peerOf = ({ nodeAddressPrefix }: Provisioned) =>
  `${talos.publicKey}\t${nodeAddressPrefix.replace("/64", "/128")}`;

async function carries(hostname: string): Promise<void> {
  await eventually(() => talos.publish("AddressEvent", { hostname }));
  expect((await binding()).spec.hostname).toBe(hostname);
}

beforeAll(async () => {
  const network = parts.use(await startNetwork());
  host = network.host;
  talos = parts.use(await TalosPeer.create(network, "talos"));
  site = parts.use(
    await Site.open({
      host,
      set: {
        "link-service": { tunnel: "auto", "events-port": 4002, "logs-port": 4001 },
        "boot-service": { "wireguard-upstream": "127.0.0.1:51821", "wireguard-port": RELAY_PORT },
      },
    }),
  );
  ({ machine, claim } = await site.provisioned({ address: host }));
  token = await joinTokenOf(site.kube, machine.uuid);
});

afterAll(() => parts.disposeAsync());

test(
  "a peer provisions through boot-service's one port, and becomes the interface's only peer",
  step(async () => {
    first = await boot(token);
    expect(first).toEqual({
      serverEndpoint: [`${host}:51821`],
      serverPublicKey: await shown("public-key"),
      nodeAddressPrefix: expect.stringMatching(/^fd[\da-f:]+\/64$/),
      serverAddress: expect.stringMatching(/^fd[\da-f:]+3::1$/),
    });
    await eventually(async () => expect(await shown("allowed-ips")).toBe(peerOf(first)));
    expect(await command("ip", ["address", "show", "siderolink"])).toMatch(/mtu 1280/);
  }),
);

test(
  "its events arrive through the tunnel",
  step(async () => {
    const addresses = ["10.77.0.11", first.nodeAddressPrefix.replace("/64", "")];
    await eventually(() => talos.publish("AddressEvent", { hostname: "talos-1", addresses }));
    await talos.publish("SequenceEvent", { sequence: "boot", action: "START" });
    const { spec, status } = await binding();
    expect(spec).toMatchObject({ hostname: "talos-1", addresses: ["10.77.0.11"] });
    expect(findCondition(status?.conditions, "TalosInstalled")?.status).toBe("True");
  }),
);

test(
  "its logs arrive through the tunnel, on standard output and on the timeline",
  step(async () => {
    await talos.log({ facility: "kern", msg: "Linux is up", "talos-level": "info" });
    const lines = (await readFile(site.stack.services["link-service"].log, "utf8")).split("\n");
    expect(JSON.parse(lines.find((line) => line.includes("Linux is up")) ?? "{}")).toMatchObject({
      facility: "kern",
      server_uuid: machine.uuid,
      namespace: "default",
    });
    await eventually(async () => {
      const timeline = await ingot(site.stack.kubernetes.kubeconfig, ["timeline", machine.uuid, "--logs"]);
      expect(timeline).toMatch(/Linked[^]*Talos event +Sequence boot started[^]*Machine log +Linux is up/);
    });
  }),
);

test(
  "without the token it cannot re-key, and the tunnel stays as it was",
  step(async () => {
    await expect(boot()).rejects.toThrow("Unauthenticated");
    await expect(boot(`${machine.uuid}.wrong`)).rejects.toThrow("PermissionDenied");
    await carries("talos-2");
    expect(await shown("allowed-ips")).toBe(peerOf(first));
  }),
);

test(
  "with the token it re-keys, keeps its address, and its old key is dropped",
  step(async () => {
    expect(await boot(token)).toEqual(first);
    await eventually(async () => expect(await shown("allowed-ips")).toBe(peerOf(first)));
    await carries("talos-3");
  }),
);

test(
  "the tunnel works through boot-service's relay, and comes back after a crash of link-service",
  step(async () => {
    await talos.run("wg", "set", "talos", "peer", first.serverPublicKey, "endpoint", `${host}:${RELAY_PORT}`);
    await carries("talos-4");
    expect(await shown("endpoints")).toContain("\t127.0.0.1:");

    await site.stack.services["link-service"].kill();
    await site.stack.restart("link-service");
    await carries("talos-5");
  }),
);

test(
  "when Secret default/siderolink is replaced, the interface follows, and the peer gets an address of the new subnet",
  step(async () => {
    const { privateKey, publicKey } = newWireguardKey();
    const data = secretData({ "installation-id": "another", "private-key": privateKey });
    await site.kube.patch(secrets, "default/siderolink", { data });
    await eventually(async () => expect(await shown("public-key")).toBe(publicKey));
    expect(await shown("peers")).toBe("");

    const given = await eventually(async () => boot(await joinTokenOf(site.kube, machine.uuid)));
    expect(given.serverAddress).not.toBe(first.serverAddress);
    await carries("talos-6");
  }),
);

test(
  "a release removes the peer, and a stop the interface",
  step(async () => {
    await site.release(claim);
    await eventually(async () => expect(await shown("peers")).toBe(""));
    await site.stack.services["link-service"].stop();
    expect(await command("ip", ["link"])).not.toContain("siderolink");
  }),
);
