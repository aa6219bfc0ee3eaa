import { randomBytes } from "node:crypto";
import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { eventually } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { listenUdp } from "./listen.ts";

const ignore = () => undefined;

test("on one address, it replies from there and outlives a handler that throws", async () => {
  const errors: string[] = [];
  const listener = await listenUdp({
    address: "127.0.0.2",
    port: 0,
    onDatagram(data, from) {
      if (data.length === 0) throw new Error("empty");
      listener.send(Buffer.from(from.local), from);
    },
    onError: (error) => errors.push(error.message),
  });
  const client = createSocket("udp4").bind(0, "127.0.0.1");
  try {
    client.send("", listener.port, "127.0.0.2");
    client.send("hello", listener.port, "127.0.0.2");
    const [data, from] = await once(client, "message");
    expect([String(data), from.address, from.port, errors]).toEqual([
      "127.0.0.2",
      "127.0.0.2",
      listener.port,
      ["empty"],
    ]);
  } finally {
    client.close();
    await listener.close();
  }
});

test("on all addresses, each reply comes from the address that was asked", async () => {
  const listener = await listenUdp({
    address: "0.0.0.0",
    port: 0,
    // Through a promise, which must not have to wait for some other event.
    onDatagram: (data, from) => void Promise.resolve().then(() => listener.send(data, from)),
    onError: ignore,
  });
  const client = createSocket("udp4").bind(0, "127.0.0.1");
  try {
    for (const address of ["127.0.0.2", "127.0.0.1", "127.200.10.255"]) {
      const sent = Buffer.alloc(9000, address);
      client.send(sent, listener.port, address);
      const [data, from] = await once(client, "message");
      expect([sent.equals(data), from.address, from.port]).toEqual([true, address, listener.port]);
    }
  } finally {
    client.close();
    await listener.close();
  }
});

test.each(["127.0.0.1", "0.0.0.0"])("a port that is taken on %s is named, with the remedy", async (address) => {
  const first = await listenUdp({ address, port: 0, onDatagram: ignore, onError: ignore });
  try {
    await expect(listenUdp({ address, port: first.port, onDatagram: ignore, onError: ignore })).rejects.toThrow(
      new RegExp(`Cannot listen on UDP ${address}:${first.port}: .*EADDRINUSE.*Another program has that port`),
    );
  } finally {
    await first.close();
  }
});

async function client(): Promise<Socket & { heard: Buffer[] }> {
  const socket = Object.assign(createSocket("udp4"), { heard: [] as Buffer[] });
  socket.on("message", (data) => socket.heard.push(data));
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return socket;
}

const peerOf = ({ port }: { port: number }) => ({ address: "127.0.0.1", port, local: "127.0.0.1" });
const onAll = { address: "0.0.0.0", port: 0, onDatagram: ignore, onError: ignore };

test.each([
  ["one address", "127.0.0.1", 1000],
  ["all addresses", "0.0.0.0", 1000],
  // No kernel cuts a run into more than 128.
  ["all addresses, where the kernel refuses it", "0.0.0.0", 25],
])("a run arrives as its datagrams, in order, from %s", async (_, address, datagramBytes) => {
  const listener = await listenUdp({ ...onAll, address });
  await using to = await client();
  try {
    const run = randomBytes(3510);
    const sent = Buffer.from(run);
    listener.sendRun(run, datagramBytes, peerOf(to.address()));
    run.fill(0);
    await eventually(() => expect(Buffer.concat(to.heard).equals(sent)).toBe(true));
    expect(new Set(to.heard.map(({ length }) => length))).toEqual(new Set([datagramBytes, 3510 % datagramBytes]));
  } finally {
    await listener.close();
  }
});

test("a reply that cannot be sent is reported, and costs none of those that leave with it", async () => {
  const errors: string[] = [];
  const listener = await listenUdp({
    ...onAll,
    onDatagram(_, from) {
      for (let index = 0; index < 70; index++) listener.send(Buffer.alloc(index % 30 === 5 ? 70_000 : 1, index), from);
    },
    onError: (error) => errors.push(error.message.replace(/.* /, "")),
  });
  await using to = await client();
  try {
    to.send("", listener.port, "127.0.0.1");
    const others = Array.from({ length: 70 }, (_, index) => index).filter((index) => index % 30 !== 5);
    await eventually(() => expect(to.heard.map(([index]) => index)).toEqual(others));
    expect(errors).toEqual(["EMSGSIZE", "EMSGSIZE", "EMSGSIZE"]);
  } finally {
    await listener.close();
  }
});

/** Sends 100 bytes `perTurn` times in each of `turns` turns of the event loop, and waits for the last to be handled. */
async function burst(perTurn: number, turns: number, backlogBytes: number): Promise<{ handled: number; lost: number }> {
  const seen = { handled: 0, lost: 0 };
  const listener = await listenUdp({
    ...onAll,
    backlogBytes,
    onDatagram: () => seen.handled++,
    onOverflow: (lost) => (seen.lost += lost),
  });
  const sender = await listenUdp(onAll);
  try {
    for (let turn = 0; turn < turns; turn++) {
      for (let sent = 0; sent < perTurn; sent += 50) sender.sendRun(Buffer.alloc(5000), 100, peerOf(listener));
      await setImmediate();
    }
    await eventually(() => expect(seen.handled + seen.lost).toBe(perTurn * turns));
    return seen;
  } finally {
    await Promise.all([listener.close(), sender.close()]);
  }
}

// A turn handles 64. The rest, 20,400, is more than the kernel's buffer holds wherever this runs.
test("a burst that outruns its handling is read ahead, and none of it is lost", async () => {
  expect(await burst(200, 150, 8 << 20)).toEqual({ handled: 30_000, lost: 0 });
});

test("beyond its backlog, what the kernel drops is counted", async () => {
  expect((await burst(200, 150, 64 << 10)).lost).toBeGreaterThan(0);
});
