import { createSocket } from "node:dgram";
import { once } from "node:events";
import { eventually } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { relayLimits, WireguardRelay } from "./wireguard-relay.ts";

const message = (type: number, size: number): Buffer => Buffer.concat([Buffer.of(type)], size);
const [initiation, data] = [message(1, 148), message(4, 32)];
const machine = (port: number) => ({ address: "192.0.2.9", port, local: "192.0.2.1" });

/** Two replicas on one port, of which the one named in `state` echoes, and a relay to them. */
async function rig(limits = relayLimits) {
  const undo = new DisposableStack();
  const state = { leader: "127.0.0.2", heard: [] as string[], replies: [] as string[], drops: [] as string[] };
  const replicas = ["127.0.0.2", "127.0.0.3"];
  let port = 0;
  for (const address of replicas) {
    const socket = undo.adopt(createSocket("udp4").bind(port, address), (open) => open.close());
    await once(socket, "listening");
    port = socket.address().port;
    socket.on("message", (bytes, from) => {
      state.heard.push(`${address} ${bytes[0]}`);
      if (address === state.leader) socket.send(bytes, from.port, from.address);
    });
  }
  const relay = new WireguardRelay(
    {
      port,
      reply: (bytes, to) => state.replies.push(`${to.port} ${bytes[0]}`),
      onDrop: (reason) => state.drops.push(reason),
    },
    limits,
  );
  relay.replicas = replicas;
  undo.defer(() => relay.close());
  async function answered(bytes: Buffer, from: number): Promise<void> {
    relay.receive(bytes, machine(from));
    await eventually(() => expect(state.replies.splice(0)).toEqual([`${from} ${bytes[0]}`]));
  }
  return { state, relay, answered, [Symbol.dispose]: () => undo.dispose() };
}

test("a handshake goes to every replica, and data to the one that answered it", async () => {
  using lab = await rig();
  for (const leader of ["127.0.0.2", "127.0.0.3"]) {
    lab.state.leader = leader;
    await lab.answered(initiation, 1);
    await lab.answered(data, 1);
    expect(lab.state.heard.splice(0).sort()).toEqual(["127.0.0.2 1", "127.0.0.3 1", `${leader} 4`].sort());
  }
});

test("what is not WireGuard is dropped, as is everything while no replica is known", async () => {
  using lab = await rig();
  for (const bytes of [Buffer.alloc(0), message(1, 147), message(4, 31), message(5, 148)]) {
    lab.relay.receive(bytes, machine(1));
  }
  lab.relay.replicas = [];
  lab.relay.receive(initiation, machine(1));
  expect(lab.state.drops).toEqual(["malformed", "malformed", "malformed", "malformed", "upstream"]);
});

test("senders that are never answered give way, and answered ones keep their places", async () => {
  using lab = await rig({ ...relayLimits, sessions: 2, unanswered: 1 });
  await lab.answered(initiation, 1);
  lab.state.leader = "";
  lab.state.heard = [];
  lab.relay.receive(initiation, machine(2));
  await eventually(() => expect(lab.state.heard).toHaveLength(2));

  lab.state.leader = "127.0.0.2";
  await lab.answered(initiation, 3);
  lab.relay.receive(initiation, machine(4));
  expect(lab.state.drops).toEqual(["busy"]);
  await lab.answered(data, 1);
});

test("an address that has every session gives one up to another", async () => {
  using lab = await rig({ ...relayLimits, sessions: 2 });
  for (const port of [1, 2]) await lab.answered(initiation, port);
  lab.relay.receive(initiation, { ...machine(3), address: "192.0.2.10" });
  await eventually(() => expect(lab.state.replies).toEqual(["3 1"]));
});
