import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { create, toBinary } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { eventually, type LocalNats, startNats, startProcess, tempDir } from "@ingot/local-cluster";
import { MachineEventSchema, Step } from "@ingot/proto";
import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import { connect } from "nats";
import { parseEndpoint } from "./connection.ts";
import { streams } from "./stream.ts";
import { openTimeline, type Timeline, type TimelineOptions } from "./timeline.ts";

const dir = tempDir();
const opened: Timeline[] = [];
let warnings: object[] = [];
let nats: LocalNats;

beforeAll(async () => {
  nats = await startNats({ dir: dir.path });
});

afterEach(async () => {
  await Promise.all(opened.splice(0).map((timeline) => timeline.stop()));
  warnings = [];
  await nats.start();
});

afterAll(async () => {
  await nats[Symbol.asyncDispose]();
  await dir[Symbol.asyncDispose]();
});

function open(options: Partial<TimelineOptions> = {}): Timeline {
  const log = { info: () => undefined, warn: (fields: object) => warnings.push(fields) };
  const timeline = openTimeline({ url: nats.url, source: "test", log, ...options });
  opened.push(timeline);
  return timeline;
}

const drained = (timeline: Timeline) => eventually(() => expect(timeline.counts().buffered).toBe(0));

async function details(server: string, macs: string[] = [], since?: Date): Promise<string[]> {
  return (await open().read({ server, macs, since })).map(({ detail }) => detail);
}

async function withRawClient(use: (client: Awaited<ReturnType<typeof connect>>) => Promise<void>): Promise<void> {
  const client = await connect({ servers: nats.address });
  await use(client).finally(() => client.close());
}

test("a timeline is empty before any service has made the stream", async () => {
  expect(await details("nobody")).toEqual([]);
});

test("steps by MAC and by server merge in order, each once", async () => {
  const timeline = open({ source: "boot-service" });
  timeline.publish({ step: Step.DHCP_OFFERED, mac: "52-54-00-AA-00-01", detail: "offer" });
  timeline.publish({ step: Step.REGISTERED, server: "one", mac: "52:54:00:aa:00:01", detail: "registered" });
  timeline.publish({ step: Step.DHCP_OFFERED, mac: "52:54:00:aa:00:09", detail: "a stranger" });
  timeline.publish({ step: Step.DHCP_OFFERED, mac: "52:54:00:aa:00:02", detail: "second NIC" });
  timeline.publish({ step: Step.WIPE_FAILED, server: "one", detail: "failed", warning: true, allocation: "a1" });
  await drained(timeline);

  const events = await timeline.read({ server: "one", macs: ["52:54:00:aa:00:01", "525400AA0001", "5254.00aa.0002"] });
  expect(events).toMatchObject([
    { step: Step.DHCP_OFFERED, source: "boot-service", mac: "52:54:00:aa:00:01", server: "" },
    { detail: "registered" },
    { detail: "second NIC" },
    { step: Step.WIPE_FAILED, warning: true, allocation: "a1" },
  ]);
  expect(timeline.counts()).toEqual({ published: 5, dropped: 0, buffered: 0, connected: true });
});

test("a step that arrives late is placed by its time, and foreign messages are skipped", async () => {
  const timeline = open();
  timeline.publish({ step: Step.WIPED, server: "late", detail: "now" });
  await drained(timeline);
  const old = create(MachineEventSchema, { time: timestampFromMs(1000), server: "late", detail: "long ago" });
  await withRawClient(async (client) => {
    await client.jetstream().publish("ingot.events.server.late.steps", toBinary(MachineEventSchema, old));
    await client.jetstream().publish("ingot.events.server.late.steps", Buffer.from("\xff\xff\xff"));
  });
  expect(await details("late")).toEqual(["long ago", "now"]);
  expect(await details("late", [], new Date(2000))).toEqual(["now"]);
});

test("installs, and nothing else, are told as they happen, also after NATS has restarted", async () => {
  const [teller, listener] = [open(), open()];
  const heard = new Set<string>();
  listener.onInstall(({ server, allocation }) => heard.add(`${server} ${allocation}`));
  // Nothing is kept for a listener that has yet to connect.
  const tell = (allocation: string) =>
    eventually(() => {
      teller.publish({ step: Step.CLAIMED, server: "other", allocation });
      teller.publish({ step: Step.INSTALLED, server: "new", allocation });
      expect(heard).toContain(`new ${allocation}`);
    });
  await tell("a1");
  await withRawClient((client) => {
    client.publish("ingot.installs", Uint8Array.of(0xff));
    return client.flush();
  });
  await nats.stop();
  await nats.start();
  await tell("a2");
  expect([...heard]).toEqual(["new a1", "new a2"]);
});

test("no name can reach another machine's subject", async () => {
  const names = ["a", "a.steps", "a_002esteps", "A", "*", ">", "a b\r\nPUB x 0", "é"];
  const timeline = open();
  for (const server of names) timeline.publish({ step: Step.CLAIMED, server, detail: server });
  timeline.publish({ step: Step.DHCP_OFFERED, mac: "*" });
  timeline.publish({ step: Step.CLAIMED, server: "x".repeat(254) });
  await drained(timeline);
  for (const server of names) expect(await details(server, ["*", ">"])).toEqual([server]);
  expect(timeline.counts()).toMatchObject({ published: names.length, dropped: 2 });
});

test("the stream is bounded, and wipe progress cannot push out other steps", async () => {
  const timeline = open();
  timeline.publish({ step: Step.WIPE_STARTED, server: "busy", detail: "x".repeat(100_000) });
  for (let n = 0; n < 600; n++) timeline.publish({ step: Step.WIPE_PROGRESS, server: "busy", detail: String(n) });
  await drained(timeline);

  const kept = await details("busy");
  expect(kept).toEqual([`${"x".repeat(511)}…`, ...Array.from({ length: 500 }, (_, n) => String(n + 100))]);
  await withRawClient(async (client) => {
    const manager = await client.jetstreamManager();
    const { config, state } = await manager.streams.info(streams.steps.name, { subjects_filter: "*.*.*.busy.*" });
    expect(config).toMatchObject({ max_bytes: 256 * 2 ** 20, max_age: 14 * 86_400e9 });
    expect(state.subjects).toEqual({ "ingot.events.server.busy.steps": 1 });
  });
});

test("wipe progress that an earlier release stored among the steps is read", async () => {
  const old = create(MachineEventSchema, { time: timestampFromMs(1000), step: Step.WIPE_PROGRESS, detail: "50%" });
  await withRawClient(async (client) => {
    await client.jetstream().publish("ingot.events.server.upgraded.progress", toBinary(MachineEventSchema, old));
  });
  expect(await details("upgraded")).toEqual(["50%"]);
});

test("of a batch, what NATS stored is counted, and what it refused is sent again", async () => {
  const limitSize = (bytes: number) =>
    withRawClient(async (client) => {
      await (await client.jetstreamManager()).streams.update(streams.steps.name, { max_msg_size: bytes });
    });
  await limitSize(300);
  const timeline = open();
  const sent = ["first", "x".repeat(400), "third"];
  for (const detail of sent) timeline.publish({ step: Step.CLAIMED, server: "partly", detail });
  await eventually(() => expect(warnings).toMatchObject([{ cause: expect.stringContaining("size exceeds") }]));
  expect(timeline.counts()).toMatchObject({ published: 2, buffered: 1 });
  await limitSize(16 * 1024);
  await drained(timeline);
  expect((await details("partly")).sort()).toEqual(sent.sort());
});

test("while NATS is down the newest steps wait, and reach it even if it lost its store", async () => {
  const timeline = open({ maxBuffered: 3 });
  timeline.publish({ step: Step.CLAIMED, server: "gap", detail: "before" });
  await drained(timeline);
  await nats.stop();
  await eventually(() => expect(timeline.counts().connected).toBe(false));

  for (const detail of "12345") timeline.publish({ step: Step.CLAIMED, server: "gap", detail });
  expect(timeline.counts()).toEqual({ published: 1, dropped: 2, buffered: 3, connected: false });
  await expect(details("gap")).rejects.toThrow(`NATS at ${nats.address}: the connection was refused`);

  await rm(join(dir.path, "nats", "jetstream"), { recursive: true });
  await nats.start();
  await drained(timeline);
  expect(await details("gap")).toEqual(["3", "4", "5"]);
  expect(warnings).toHaveLength(1);
});

test("a stream that is deleted under a live connection is made again", async () => {
  const timeline = open();
  await timeline.start();
  await eventually(() => expect(timeline.counts().connected).toBe(true));
  await withRawClient(
    async (client) => void (await (await client.jetstreamManager()).streams.delete(streams.steps.name)),
  );
  timeline.publish({ step: Step.CLAIMED, server: "again", detail: "kept" });
  await drained(timeline);
  expect(await details("again")).toEqual(["kept"]);
});

test("stop flushes what is waiting", async () => {
  const timeline = open({ flushMs: 60_000 });
  timeline.publish({ step: Step.RELEASED, server: "last", detail: "words" });
  await timeline.stop();
  timeline.publish({ step: Step.RELEASED, server: "last", detail: "too late" });
  expect(await details("last")).toEqual(["words"]);
  expect(timeline.counts()).toEqual({ published: 1, dropped: 1, buffered: 0, connected: false });
});

test("stop does not wait for a NATS that is gone", async () => {
  await nats.stop();
  const timeline = open({ flushMs: 3_600_000 });
  timeline.publish({ step: Step.RELEASED, server: "gone" });
  await eventually(() => expect(warnings).toHaveLength(1));
  await timeline.stop();
  expect(timeline.counts()).toMatchObject({ dropped: 1, buffered: 0 });
});

test("a process can exit although NATS is frozen, whether it was connected or still dialling", async () => {
  const script = `
    import { openTimeline } from ${JSON.stringify(join(import.meta.dirname, "index.ts"))};
    import { setTimeout as sleep } from "node:timers/promises";
    const open = () => openTimeline({ url: "${nats.url}", source: "test", log: { info() {}, warn() {} } });
    const connected = open();
    await connected.start();
    while (!connected.counts().connected) await sleep(5);
    process.kill(${nats.pid}, "SIGSTOP");
    await sleep(50);
    const both = [connected, open()];
    for (const timeline of both) timeline.publish({ step: 1, server: "frozen" });
    await Promise.all(both.map((timeline) => timeline.stop()));
    console.log(both.map((timeline) => timeline.counts().buffered).join());`;
  try {
    await using child = startProcess({
      name: "publisher",
      command: process.execPath,
      args: ["--input-type=module", "--eval", script],
    });
    expect(await Promise.race([child.exited, sleep(60_000, "hung", { ref: false })])).toMatchObject({ code: 0 });
    expect(child.output()).toBe("0,0\n");
  } finally {
    process.kill(nats.pid, "SIGCONT");
  }
});

test("an empty URL turns the timeline off", async () => {
  const timeline = open({ url: "" });
  timeline.publish({ step: Step.CLAIMED, server: "off" });
  expect(timeline.counts()).toEqual({ published: 0, dropped: 0, buffered: 0, connected: false });
  await expect(timeline.read({ server: "off", macs: [] })).rejects.toThrow("Set --nats-url");
});

test("credentials in a URL are used, and kept out of messages", () => {
  expect(parseEndpoint("tls://me:p%40ss@a:1, b")).toEqual({
    label: "a:1,b:4222",
    options: { servers: ["a:1", "b:4222"], user: "me", pass: "p@ss", tls: {} },
  });
  expect(() => parseEndpoint("http://me:secret@a")).toThrow(/^The NATS URL is not valid\. Write it as nats:/);
});

test("a machine's log pushes out neither its steps nor Talos's events, and is read only when asked for", async () => {
  const timeline = open({ maxBuffered: 600 });
  timeline.publish({ step: Step.TALOS_EVENT, server: "chatty", detail: "event" });
  await drained(timeline);
  timeline.publish({ step: Step.LINKED, server: "chatty", detail: "linked" });
  for (let line = 1; line <= 700; line++)
    timeline.publish({ step: Step.MACHINE_LOG, server: "chatty", detail: `${line}` });
  await drained(timeline);

  expect((await details("chatty")).sort()).toEqual(["event", "linked"]);
  const all = await timeline.read({ server: "chatty", macs: [], logs: true });
  const lines = all.filter(({ step }) => step === Step.MACHINE_LOG).map(({ detail }) => detail);
  expect([all.length, lines[0], lines.at(-1)]).toEqual([502, "201", "700"]);
});
