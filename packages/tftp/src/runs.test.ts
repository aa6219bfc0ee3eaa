import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { encodeTftp, type TftpPacket } from "./codec.ts";
import { TftpServer } from "./server.ts";

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

function serve() {
  const sent: string[] = [];
  const server = new TftpServer({
    open: () => Buffer.from("block--1block--2block--3block--4end"),
    send: (packet) => sent.push(packet.toString("latin1")),
    sendRun: (run, packetBytes) => sent.push(`by ${packetBytes}: ${run.toString("latin1")}`),
  });
  const receive = (packet: TftpPacket) => server.receive(encodeTftp(packet), { address: "10.0.0.50", port: 2070 });
  const options = new Map(Object.entries({ blksize: "8", windowsize: "3" }));
  receive({ kind: "read", file: "snp.efi", mode: "octet", options });
  sent.length = 0;
  return { sent, ack: (block: number) => receive({ kind: "ack", block }) };
}

const [one, two, three, four] = [1, 2, 3, 4].map((block) => `\0\x03\0${String.fromCharCode(block)}block--${block}`);
const end = "\0\x03\0\x05end";

test("a window leaves as one run", () => {
  const { sent, ack } = serve();
  ack(0);
  ack(3);
  expect(sent).toEqual([`by 12: ${one}${two}${three}`, `by 12: ${four}${end}`]);
});

test("once a run has gone unanswered, the rest of the transfer leaves packet by packet", () => {
  const { sent, ack } = serve();
  ack(0);
  jest.advanceTimersByTime(1100);
  ack(3);
  expect(sent.slice(1)).toEqual([one, two, three, four, end]);
});
