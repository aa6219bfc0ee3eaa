import { createSocket } from "node:dgram";
import { once } from "node:events";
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
