import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { reservePort } from "@ingot/local-cluster";
import { figure } from "../../bench/benchmark.ts";
import { type Flood, floodAddress, loopback } from "../flood.ts";
import { Load } from "../load.ts";
import { mutate } from "./mutate.ts";
import { openSenders, pump } from "./pump.ts";

/** The relay keeps a socket for each of 2,000 senders that were never answered. */
const maxOpenFiles = 2000;
const [relayPort, upstreamPort] = [await reservePort(), await reservePort()];

const sizeOfType = [0, 148, 92, 64, 128];

export const wireguard: Flood = {
  summary: "Mutated WireGuard messages from thousands of addresses, at the relay",
  set: () => ({ "boot-service": { "wireguard-port": relayPort, "wireguard-upstream": `${loopback}:${upstreamPort}` } }),
  async run(scene) {
    const { site, random, sizes, signal } = scene;
    const message = (type: number): Buffer =>
      Buffer.concat([Buffer.of(type, 0, 0, 0), random.bytes((sizeOfType[type] ?? 0) - 4)]);
    const handshake = message(1);

    // WireGuard needs root, and the relay reads none of it. Like the real one, this answers only a sound handshake.
    await using upstream = createSocket("udp4").bind(upstreamPort, loopback);
    await once(upstream, "listening");
    let relayed = 0;
    upstream.on("message", (data, { port }) =>
      data.equals(handshake) ? upstream.send(data, port, loopback) : relayed++,
    );

    const listener = `${loopback}:${relayPort}`;
    using senders = await openSenders(listener, Math.min(3000, Math.ceil(sizes.datagrams / 8)), floodAddress);
    using real = await openSenders(listener, 1, () => loopback);
    let answered = false;
    async function shakeHands(): Promise<void> {
      await using load = new Load(signal);
      real[0]?.socket.on("message", () => (answered = true));
      load.repeat(() => Promise.try(() => real[0]?.socket.send(handshake)), 500);
      await load.until(() => answered);
    }

    const countFiles = async (): Promise<number> =>
      (await readdir(`/proc/${site.stack.services["boot-service"].pid}/fd`)).length;
    const filesBefore = await countFiles();
    const send = (): void => random.pick(senders).socket.send(mutate(message(1 + random.below(4)), random));
    const figures = await pump(scene, { name: "wireguard", listener }, send, shakeHands);
    return [
      ...figures,
      figure("wireguard: sound enough to be relayed", relayed, { atLeast: 1 }),
      figure("wireguard: a real handshake was answered", Number(answered), { atLeast: 1 }),
      figure("wireguard: sockets that it opened", (await countFiles()) - filesBefore, { atMost: maxOpenFiles + 500 }),
    ];
  },
};
