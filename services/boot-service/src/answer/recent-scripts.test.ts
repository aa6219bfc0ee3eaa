import type { Server } from "@ingot/api";
import { annotationsFor } from "@ingot/lifecycle";
import { eventually } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import type { Context } from "../context.ts";
import type { Answer } from "./answer.ts";
import { RecentScripts, type Script } from "./recent-scripts.ts";

const kernel = { name: "default", commandLine: "", hasInitrd: true };
const booting: Answer = { target: "environment", kernel, allocation: "a", detail: "", server: "one" };
const scriptOf = (answer: Answer): Script => ({ mac: "", answer, text: "script" });

function source() {
  const self = { stale: false, change: (): void => undefined, onChange: (tell: () => void) => (self.change = tell) };
  return self;
}

function setUp(server: object = {}, limits = { maxBytes: 1000, keepMs: 3_600_000 }) {
  const servers = Object.assign(source(), { get: () => ({ metadata: { uid: "u" }, spec: {}, ...server }) as Server });
  const fleet = { stale: false, servers, bindings: source() };
  const others = { classes: source(), environments: source(), keys: source(), link: source() };
  const [networks, store] = [{ subnets: source() }, { changes: 7 }];
  const recent = new RecentScripts({ fleet, networks, ...others } as unknown as Context, store, limits);
  return { recent, fleet, networks, store, ...others };
}

test.each<[string, (world: ReturnType<typeof setUp>) => unknown]>([
  ["a Server changes", ({ fleet }) => fleet.servers.change()],
  ["a binding changes", ({ fleet }) => fleet.bindings.change()],
  ["a class changes", ({ classes }) => classes.change()],
  ["an Environment changes", ({ environments }) => environments.change()],
  ["a Subnet changes", ({ networks }) => networks.subnets.change()],
  ["the keys change", ({ keys }) => keys.change()],
  ["SideroLink's Secret changes", ({ link }) => link.change()],
  ["a download ends", ({ store }) => store.changes++],
  ["the watch of Servers goes stale", ({ fleet }) => (fleet.stale = true)],
  ["the watch of Environments goes stale", ({ environments }) => (environments.stale = true)],
])("a script is forgotten when %s", (_, happen) => {
  const world = setUp();
  world.recent.keep("/ask", scriptOf(booting));
  expect(world.recent.get("/ask")?.text).toBe("script");
  happen(world);
  expect(world.recent.get("/ask")).toBeUndefined();
});

const time = "2030-01-01T00:00:00.000Z";
const annotations = annotationsFor({
  holder: { server: "u", allocation: "a", owner: "default/owner", disks: 1, since: time, restarts: 0 },
  reopened: { server: "u", allocation: "a", id: "r", until: time },
});

test.each<[string, object, Answer]>([
  ["an unknown machine", {}, { ...booting, server: undefined }],
  ["a disk", {}, { target: "disk", method: "ipxe-exit", detail: "", server: "one" }],
  ["a reopened config", { metadata: { uid: "u", annotations } }, booting],
  ["a reserved address", { spec: { boot: { method: "virtualMedia" } } }, booting],
])("the script for %s is never kept", (_, server, answer) => {
  const { recent } = setUp(server);
  recent.keep("/ask", scriptOf(answer));
  expect(recent.get("/ask")).toBeUndefined();
});

test("scripts are bounded in size and in time", async () => {
  const { recent } = setUp({}, { maxBytes: 1000, keepMs: 1 });
  for (const url of ["/first", "/second"]) recent.keep(url, scriptOf(booting));
  expect([recent.get("/first")?.text, recent.get("/second")]).toEqual(["script", undefined]);
  await eventually(() => expect(recent.get("/first")).toBeUndefined());
});
