import { createSecretKey } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { expect, test } from "@jest/globals";
import { Link } from "./link.ts";
import { rmcpPlus, Session } from "./session.ts";
import * as wire from "./wire.ts";

const key = (length: number, fill: number) => createSecretKey(Buffer.alloc(length, fill));
const keys = { suite: wire.cipherSuites[0], integrityKey: key(32, 1), cipherKey: key(16, 2) };
const ids = { consoleId: 7, bmcId: 9 };
const status = { ...wire.commands.getChassisStatus, data: new Uint8Array() };

interface Fault {
  packet?: Partial<wire.Packet>;
  message?: Partial<wire.ResponseMessage>;
  keys?: wire.SessionKeys | undefined;
}

test.each<[string, Fault]>([
  ["is not signed", { keys: undefined }],
  ["is signed with another key", { keys: { ...keys, integrityKey: key(32, 3) } }],
  ["belongs to another session", { packet: { sessionId: 8 } }],
  ["repeats a packet number", { packet: { sequence: 10 } }],
  ["has an older packet number", { packet: { sequence: 9 } }],
  ["answers an earlier request", { message: { sequence: 1 } }],
  ["answers another command", { message: { command: 0x02 } }],
])("passes over a reply that %s", async (_, fault) => {
  await using bmc = createSocket("udp4").bind(0, "127.0.0.1");
  await once(bmc, "listening");
  let sequence = 0;
  bmc.on("message", (datagram, { port, address }) => {
    const request = wire.decodeRequest(wire.decodePacket(datagram, keys)!.payload)!;
    const reply = (value: number, change: Fault) => {
      const payload = wire.encodeResponse({ ...request, completionCode: 0, data: Buffer.of(value), ...change.message });
      const packet = { type: 0, sessionId: ids.consoleId, sequence: (sequence += 10), payload, ...change.packet };
      bmc.send(wire.encodePacket(packet, "keys" in change ? change.keys : keys), port, address);
    };
    if (request.sequence === 2) reply(0xbd, fault);
    reply(request.sequence, {});
  });
  const link = new Link("127.0.0.1", bmc.address().port, 30_000);
  try {
    await link.connect();
    const session = new Session(link, rmcpPlus(ids, keys));
    expect([...(await session.request(status)).data]).toEqual([1]);
    expect([...(await session.request(status)).data]).toEqual([2]);
  } finally {
    link.close();
  }
});
