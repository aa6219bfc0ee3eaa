import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { eventually, reservePort } from "@ingot/local-cluster";
import { afterEach, expect, test } from "@jest/globals";
import { agentApiRelay } from "./relay.ts";

const host = "127.0.0.1";
const patient = { maxConnections: 10, connectMs: 60_000, idleMs: 60_000, drainMs: 60_000 };
let cleanUp = new AsyncDisposableStack();
afterEach(async () => {
  await cleanUp.disposeAsync();
  cleanUp = new AsyncDisposableStack();
});

/** A relay to an echo server, or to `port`. */
async function start(limits = {}, port?: number) {
  const upstreams = new Set<Socket>();
  const echo = cleanUp.use(
    createServer({ allowHalfOpen: true }, (socket) => {
      upstreams.add(socket.on("close", () => upstreams.delete(socket)));
      socket.on("error", () => undefined).pipe(socket);
    }),
  );
  await once(echo.listen(0, host), "listening");
  const said: string[] = [];
  const note = (text: string) => said.push(text);
  const upstream = { host, port: port ?? (echo.address() as AddressInfo).port };
  const options = { listen: { host, port: 0 }, upstream, log: { warn: note }, onDrop: note };
  const relay = agentApiRelay(options, { ...patient, ...limits });
  await relay.start();
  cleanUp.defer(() => relay.stop());
  const listening = relay.port;
  const dial = () => cleanUp.adopt(connect(listening, host), (socket) => void socket.destroy());
  const talk = async () => {
    const socket = dial();
    socket.write("hello");
    await once(socket, "data");
    return socket;
  };
  return { relay, dial, talk, said, upstreams };
}

test("bytes pass both ways unchanged, also after one side has finished sending", async () => {
  const bytes = randomBytes(4 << 20);
  expect(bytes.equals(await buffer((await start()).dial().end(bytes)))).toBe(true);
});

test("a reset on either side ends the other", async () => {
  const { talk, upstreams } = await start();
  (await talk()).resetAndDestroy();
  await eventually(() => expect(upstreams.size).toBe(0));
  const agent = await talk();
  for (const socket of upstreams) socket.resetAndDestroy();
  await once(agent, "close");
});

test("an agent-api that is down is counted each time, and logged once", async () => {
  const { dial, said } = await start({}, await reservePort());
  await Promise.all([buffer(dial()), buffer(dial())]);
  expect(said).toEqual(["upstream", expect.stringMatching(/ECONNREFUSED.*--agent-api-upstream/), "upstream"]);
});

test("connections beyond the limit are refused", async () => {
  const { talk, dial, said } = await start({ maxConnections: 1 });
  await talk();
  expect([(await buffer(dial())).length, said]).toEqual([0, ["busy"]]);
});

test("a silent connection is cut", async () => {
  expect(await buffer((await start({ idleMs: 20 })).dial())).toHaveLength(0);
});

test("a stop refuses new connections, and lets an open one finish", async () => {
  const { relay, talk, dial } = await start();
  const agent = (await talk()).pause();
  const stopped = relay.stop();
  await expect(buffer(dial())).rejects.toMatchObject({ code: "ECONNREFUSED" });
  expect(String(await buffer(agent.end("last words")))).toBe("last words");
  await stopped;
});

test("a stop cuts what outlasts the drain, on both sides", async () => {
  const { relay, talk, upstreams } = await start({ drainMs: 20 });
  await talk();
  await relay.stop();
  await eventually(() => expect(upstreams.size).toBe(0));
});
