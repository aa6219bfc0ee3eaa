import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Inbox, maxUnreadBytes } from "./inbox.ts";
import { maxUnsentBytes, Outbox } from "./outbox.ts";
import { decodeSol, encodeSol, nextSolSequence, solStatus, type SolPacket } from "./packet.ts";

const seeded = { seed: 623, numRuns: 300 };
const bytes = (maxLength: number) => fc.uint8Array({ maxLength, size: "max" }).map((array) => Buffer.from(array));
const packetOf = (fields: Partial<SolPacket>) => decodeSol(encodeSol(fields))!;
const drain = async (inbox: Inbox) => Buffer.concat(await Array.fromAsync(inbox));

test("a packet survives a round trip", async () => {
  const packet = fc.record({
    sequence: fc.nat(15),
    answers: fc.nat(15),
    accepted: fc.nat(255),
    flags: fc.nat(255),
    data: bytes(255),
  });
  await fc.assert(
    fc.property(packet, (fields) => void expect(packetOf(fields)).toEqual(fields)),
    seeded,
  );
});

test("any bytes are too few, or a packet that can be acknowledged", async () => {
  await fc.assert(
    fc.property(fc.oneof(bytes(6), bytes(600)), (payload) => {
      const packet = decodeSol(payload);
      expect(packet === undefined).toBe(payload.length < 4);
      if (!packet) return;
      expect(packet.data).toEqual(payload.subarray(4, 259));
      expect(Math.max(packet.sequence, packet.answers)).toBeLessThan(16);
    }),
    seeded,
  );
});

test("output arrives once, whichever answer a BMC that adds to its retransmissions acts on", async () => {
  const round = fc.record({
    growth: fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 4 }),
    heard: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(round, { maxLength: 40, size: "max" }), async (rounds) => {
      const printed = Buffer.from(Array.from({ length: 3200 }, (_, index) => index % 251));
      const answers: Partial<SolPacket>[] = [];
      const inbox = new Inbox((answer) => answers.push(answer));
      let [sequence, done] = [1, 0];
      for (const { growth, heard } of rounds) {
        let end = done;
        for (const more of growth) inbox.receive(packetOf({ sequence, data: printed.subarray(done, (end += more)) }));
        done += answers.splice(0)[heard % growth.length].accepted!;
        sequence = nextSolSequence(sequence);
      }
      inbox.end();
      expect((await drain(inbox)).toString("hex")).toBe(printed.toString("hex", 0, done));
    }),
    seeded,
  );
});

test("output that nobody reads is not acknowledged beyond the limit, until somebody does", async () => {
  let accepted = 0;
  const inbox = new Inbox((answer) => (accepted += answer.accepted!));
  const data = Buffer.alloc(128);
  const fitting = maxUnreadBytes / data.length;
  for (let count = 0; count < fitting + 5; count++) inbox.receive(packetOf({ sequence: nextSolSequence(count), data }));
  expect(accepted).toBe(maxUnreadBytes);

  const reader = inbox[Symbol.asyncIterator]();
  expect((await reader.next()).value).toHaveLength(maxUnreadBytes);
  expect(accepted).toBe(maxUnreadBytes + data.length);
  inbox.end(new Error("lost"));
  expect((await reader.next()).value).toHaveLength(data.length);
  await expect(reader.next()).rejects.toThrow("lost");
});

test("input resumes on the BMC's word, under a new number, and only so much of it may wait", async () => {
  const sent: string[] = [];
  const send = ({ sequence, data }: Partial<SolPacket>) => sent.push(`${sequence} ${data?.toString() ?? ""}`);
  const outbox = new Outbox({ send, packetSize: 4, retransmitMs: 600_000, onSilence: () => undefined });
  const written = outbox.add(Buffer.from("abcdefg"));
  await expect(outbox.add(Buffer.alloc(maxUnsentBytes))).rejects.toMatchObject({ reason: "Busy" });
  for (const answer of [
    { answers: 1 },
    { answers: 2, accepted: 1, flags: solStatus.nack },
    { answers: 2, accepted: 1, flags: solStatus.nack },
    { answers: 2, accepted: 1 },
    { answers: 2, accepted: 1 },
    { answers: 3, accepted: 200 },
    { answers: 4, accepted: 0 },
  ]) {
    outbox.receive(packetOf(answer));
  }
  await written;
  expect(sent).toEqual(["1 ", "2 abcd", "3 bcde", "4 fg"]);
});

test("a BMC that ignores the empty packet gets the input anyway, and one that ignores that is given up", async () => {
  const sequences: (number | undefined)[] = [];
  const onSilence = () => outbox.end(new Error("silent"));
  const outbox = new Outbox({
    send: ({ sequence }) => sequences.push(sequence),
    packetSize: 4,
    retransmitMs: 1,
    onSilence,
  });
  await expect(outbox.add(Buffer.from("a"))).rejects.toThrow("silent");
  expect(sequences).toEqual([1, 1, 1, ...Array(30).fill(2)]);
});
