import { afterEach, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { decodeTftp, encodeTftp, type TftpPacket } from "./codec.ts";
import { TftpServer } from "./server.ts";

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

function describePacket(packet: TftpPacket): string {
  if (packet.kind === "data") return `data ${packet.block} (${packet.data.length})`;
  if (packet.kind === "error") return `error ${packet.code}`;
  return packet.kind === "optionAck" ? `options ${[...packet.options].flat().join(" ")}` : packet.kind;
}

/** Each action returns what the server sent in answer. */
function serve(bytes: number, maxTransfers?: number) {
  const file = Buffer.alloc(bytes);
  const sent: string[] = [];
  const events: string[] = [];
  const server = new TftpServer({
    open: (name) => (name === "snp.efi" ? file : undefined),
    send: (packet) => sent.push(describePacket(decodeTftp(packet))),
    onEnd: (outcome) => events.push(outcome),
    onDrop: (reason) => events.push(reason),
    maxTransfers,
  });
  const raw = (datagram: Buffer, port = 2070) => {
    server.receive(datagram, { address: "10.0.0.50", port });
    return sent.splice(0);
  };
  const send = (packet: TftpPacket, port?: number) => raw(encodeTftp(packet), port);
  return {
    server,
    events,
    raw,
    send,
    read: (options: Record<string, string> = {}, port?: number, name = "snp.efi") =>
      send({ kind: "read", file: name, mode: "octet", options: new Map(Object.entries(options)) }, port),
    ack: (block: number, port?: number) => send({ kind: "ack", block }, port),
    wait(ms: number) {
      jest.advanceTimersByTime(ms);
      return sent.splice(0);
    },
  };
}

const blocks = (...numbers: number[]) => numbers.map((block) => `data ${block} (512)`);

describe("a transfer", () => {
  test("ends a file that fills its last block with an empty one", () => {
    const { read, ack, events, server } = serve(1024);
    expect([read(), ack(1), ack(2), ack(3)]).toEqual([blocks(1), blocks(2), ["data 3 (0)"], []]);
    expect([events, server.activeTransfers]).toEqual([["sent"], 0]);
  });

  test.each([
    [{ tsize: "0", blksize: "1024", timeout: "3" }, "options tsize 5000 blksize 1024 timeout 3"],
    [{ blksize: "65464", windowsize: "65535" }, "options blksize 1468 windowsize 16"],
    [{ blksize: "7", windowsize: "0", timeout: "255", multicast: "" }, "data 1 (512)"],
    [{ blksize: "-1", windowsize: "1e3", timeout: "0" }, "data 1 (512)"],
  ])("answers the options %j", (options, answer) => {
    expect(serve(5000).read(options)).toEqual([answer]);
  });

  test.each([8, 0])("is freed, with no failure, when firmware only asks the size and sends error %i", (code) => {
    const { read, ack, send, wait, events, server } = serve(100);
    expect(read({ tsize: "0" })).toEqual(["options tsize 100"]);
    expect([send({ kind: "error", code, message: "" }), server.activeTransfers, wait(60_000)]).toEqual([[], 0, []]);
    expect([read({ tsize: "0" }), ack(0), ack(1)]).toEqual([["options tsize 100"], ["data 1 (100)"], []]);
    expect(events).toEqual(["probed", "sent"]);
  });

  test("sends again after the time-out that the client chose", () => {
    const { read, ack, wait } = serve(5000);
    read({ timeout: "3" });
    expect([wait(3000), wait(100)]).toEqual([[], ["options timeout 3"]]);
    expect([ack(0), wait(3000), wait(100), ack(1)]).toEqual([blocks(1), [], blocks(1), blocks(2)]);
  });

  test("waits longer before it repeats its options than before it repeats data", () => {
    const { read, ack, wait } = serve(5000);
    read({ tsize: "0" });
    expect([wait(4000), wait(100)]).toEqual([[], ["options tsize 5000"]]);
    expect([ack(0), wait(1100)]).toEqual([blocks(1), blocks(1)]);
  });

  test("gives up on a silent client, and sooner on one that never answered", () => {
    const { read, ack, wait, events, server } = serve(5000);
    expect([read(), wait(60_000)]).toEqual([blocks(1), blocks(1, 1)]);
    expect([read(), ack(1), wait(60_000)]).toEqual([blocks(1), blocks(2), blocks(2, 2, 2, 2, 2)]);
    expect([events, server.activeTransfers]).toEqual([["timed-out", "timed-out"], 0]);
  });

  test("ends after ten minutes, however steadily it creeps on", () => {
    const { read, ack, wait, events } = serve(1_000_000);
    read();
    for (let block = 1; block <= 600; block++) {
      ack(block);
      wait(1000);
    }
    expect([[...events], wait(100), events]).toEqual([[], [], ["timed-out"]]);
  });

  test("of a large file may take as long as 100 KiB a second would", () => {
    const { read, ack, wait, events } = serve(601 * (100 << 10));
    read();
    for (let block = 1; block <= 601; block++) {
      ack(block);
      wait(1000);
    }
    expect([[...events], wait(100), events]).toEqual([[], [], ["timed-out"]]);
  });

  test("never answers a repeated, late or invented acknowledgement, or a repeated request", () => {
    const { read, ack } = serve(5000);
    expect([read(), read(), ack(1), ack(2)]).toEqual([blocks(1), [], blocks(2), blocks(3)]);
    expect([ack(2), ack(1), ack(4), read(), ack(3, 9999), ack(3)]).toEqual([[], [], [], [], [], blocks(4)]);
  });

  test("starts over for a machine that restarted and uses the same port", () => {
    const { read, ack, wait } = serve(5000);
    expect([read(), ack(1), wait(1100), read()]).toEqual([blocks(1), blocks(2), blocks(2), blocks(1)]);
  });

  test("sends whole windows, and goes back to where a loss is reported", () => {
    const { read, ack, wait } = serve(50_000);
    read({ windowsize: "3" });
    expect([ack(0), ack(3), ack(4), ack(4)]).toEqual([blocks(1, 2, 3), blocks(4, 5, 6), blocks(5, 6, 7), []]);
    expect([wait(1100), ack(7)]).toEqual([blocks(5, 6, 7), blocks(8, 9, 10)]);
  });

  test("does not multiply traffic for a client that acknowledges every block of a window", () => {
    const { read, ack, events } = serve(512 * 999);
    read({ windowsize: "16" });
    const sent = Array.from({ length: 1001 }, (_, block) => ack(block)).flat();
    expect(events).toEqual(["sent"]);
    expect(sent.length).toBeLessThan(2000);
  });
});

describe("a request", () => {
  test.each(["/snp.efi", "\\snp.efi", "./snp.efi", ".\\\\snp.efi", "snp.efi\xff"])("for %j is served", (name) => {
    expect(serve(10).read({}, undefined, name)).toEqual(["data 1 (10)"]);
  });

  test.each([
    ["\0\x01../snp.efi\0octet\0", ["error 2"], "outside-root"],
    ["\0\x01a\\..\\snp.efi\0octet\0", ["error 2"], "outside-root"],
    ["\0\x01/etc/passwd\0octet\0", ["error 1"], "not-found"],
    ["\0\x02snp.efi\0octet\0", ["error 2"], "write"],
    ["\0\x01snp.efi\0mail\0", ["error 4"], "bad-mode"],
    ["\0", [], "malformed"],
    ["\0\x05\0\0no\0", [], "unknown-transfer"],
  ])("%j is refused", (wire, answer, reason) => {
    const { raw, events, server } = serve(10);
    expect([raw(Buffer.from(wire)), events, server.activeTransfers]).toEqual([answer, [reason], 0]);
  });

  test("beyond the cap pushes out one that was never followed up, but no running transfer", () => {
    const { read, ack, events } = serve(5000, 2);
    expect([read({}, 1), ack(1, 1), read({}, 2), read({}, 3)]).toEqual([blocks(1), blocks(2), blocks(1), blocks(1)]);
    expect([ack(1, 3), read({}, 4), ack(2, 1)]).toEqual([blocks(2), ["error 0"], blocks(3)]);
    expect(events).toEqual(["evicted", "busy"]);
  });
});

test("one address may have every transfer, and gives them up to a crowd at another, whose new requests are safe", () => {
  const { server, events, read, ack } = serve(2000, 32);
  for (let port = 1; port <= 32; port++) {
    read({}, port);
    ack(1, port);
  }
  read({}, 33);
  const request = encodeTftp({ kind: "read", file: "snp.efi", mode: "octet", options: new Map() });
  for (const port of [1, 2, 3]) server.receive(request, { address: "10.0.0.51", port });
  for (const port of [1, 2, 3]) server.receive(encodeTftp({ kind: "ack", block: 1 }), { address: "10.0.0.51", port });
  expect([events, server.activeTransfers]).toEqual([["busy", "evicted", "evicted", "evicted"], 32]);
});
