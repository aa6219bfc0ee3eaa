import { expect, test } from "@jest/globals";
import { connect } from "node:net";
import { isRunning, startNats, tempDir } from "./index.ts";

/** One request in NATS's text protocol. */
async function ask(address: string, subject: string, body = ""): Promise<string> {
  const [host, port] = address.split(":");
  const socket = connect(Number(port), host);
  socket.write(`CONNECT {}\r\nSUB reply 1\r\nPUB ${subject} reply ${body.length}\r\n${body}\r\n`);
  let received = "";
  for await (const chunk of socket) {
    const [, reply] = /MSG reply .*\r\n(.*)\r\n/.exec((received += chunk)) ?? [];
    if (reply) return reply;
  }
  throw new Error(`No reply in ${received}`);
}

test("streams survive a restart on the same port, and a new run in the same folder", async () => {
  await using dir = tempDir();
  const streams = async (address: string) => JSON.parse(await ask(address, "$JS.API.STREAM.NAMES")).streams;
  {
    await using nats = await startNats({ dir: dir.path });
    await ask(nats.address, "$JS.API.STREAM.CREATE.kept", '{"name":"kept"}');

    await nats.stop();
    expect(isRunning(nats.pid)).toBe(false);
    await expect(streams(nats.address)).rejects.toThrow("ECONNREFUSED");

    await nats.start();
    expect(isRunning(nats.pid)).toBe(true);
    expect(await streams(nats.address)).toEqual(["kept"]);
  }
  await using reopened = await startNats({ dir: dir.path });
  expect(await streams(reopened.address)).toEqual(["kept"]);
});
