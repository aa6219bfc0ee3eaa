import { expect, test } from "@jest/globals";
import { decideBoot, decideConfig, markInstalled } from "./index.ts";
import { after, machine, sketches, uid } from "./machine.fixture.ts";

const { provisioning, provisioned } = sketches;
const boot = (sketch, classSpec?, stale = false, heardInstalled?) =>
  decideBoot({
    machine: machine(sketch),
    serverClass: classSpec && { spec: classSpec },
    stale,
    heardInstalled,
    defaultMethod: "ipxe-exit",
    now: after(0),
  });
const env = (name) => ({ environmentRef: { name } });
const fromClass = { serverClassRef: { name: "big" } };

test.each([
  ["the claim's", { binding: env("claim"), spec: env("server") }, env("class"), "claim"],
  ["then the Server's", { spec: env("server") }, env("class"), "server"],
  ["then the class's", { spec: env("") }, env("class"), "class"],
  ["then default", {}, {}, "default"],
])("the Environment is %s", (_, sketch, classSpec, name) => {
  expect(boot({ ...provisioning, ...sketch }, classSpec)).toEqual({ kind: "environment", name, allocation: "a1" });
});

test.each([
  ["the Server's", "http-404", "ipxe-sanboot", "http-404"],
  ["then the class's", "", "ipxe-sanboot", "ipxe-sanboot"],
  ["then the flag", undefined, undefined, "ipxe-exit"],
  ["iPXE's exit if Sidero stored an unknown one", undefined, "floppy", "ipxe-exit"],
])("the way to the disk is %s", (_, own, ofClass, method) => {
  const sketch = { ...provisioned, spec: { bootFromDiskMethod: own } };
  expect(boot(sketch, { bootFromDiskMethod: ofClass })).toEqual({ kind: "disk", method });
});

test("a deleted class stops an install, but not a boot from disk", () => {
  expect(boot({ ...provisioning, binding: fromClass })).toEqual({ kind: "missing-class", name: "big" });
  expect(boot({ ...provisioned, binding: fromClass })).toEqual({ kind: "disk", method: "ipxe-exit" });
});

test("a stale cache sends an allocated machine to disk, and a free one to the agent", () => {
  expect(boot(provisioning, undefined, true)).toEqual({ kind: "disk", method: "ipxe-exit" });
  expect(boot(sketches.available, undefined, true)).toEqual({ kind: "agent", allocation: "" });
});

test.each([
  ["its own ends the install", provisioning, "a1", "disk"],
  ["an earlier allocation's does not", provisioning, "a0", "environment"],
  ["pxeBootAlways stands", { ...provisioning, spec: { pxeBootAlways: true } }, "a1", "environment"],
  ["a wipe goes ahead", sketches.released, "a1", "agent"],
])("with word of an install that the cache does not show, %s", (_, sketch, allocation, kind) => {
  expect(boot(sketch, undefined, false, allocation).kind).toBe(kind);
});

test("the agent of a released machine is tied to the allocation that ended", () => {
  expect(boot(sketches.released)).toEqual({ kind: "agent", allocation: "a1" });
});

const grant = { uid, allocation: "a1" };

test.each([
  ["open during the install", provisioning, grant, "open"],
  ["closed after it", provisioned, grant, "closed"],
  ["open at every boot with pxeBootAlways", { ...provisioned, spec: { pxeBootAlways: true } }, grant, "open"],
  ["closed to an unaccepted machine", { ...provisioning, spec: { accepted: false } }, grant, "closed"],
  ["refused before the hand-out", sketches.reserved, grant, "stale"],
  ["refused to an earlier allocation", provisioning, { uid, allocation: "a0" }, "stale"],
  ["refused to an earlier Server of that name", provisioning, { uid: "uid-0", allocation: "a1" }, "stale"],
  ["refused once released", { ...sketches.released, binding: {} }, grant, "stale"],
])("the config is %s", (_, sketch, token, kind) => {
  expect(decideConfig(machine(sketch), { kind: "token", ...token }, { now: after(0), open: false }).kind).toBe(kind);
});

test("marking a machine installed writes once, and only for its own allocation", () => {
  expect(markInstalled(machine(provisioning), grant)).toEqual({ installed: { allocation: "a1" } });
  expect(markInstalled(machine(provisioned), grant)).toEqual({});
  expect(markInstalled(machine(provisioning), { uid, allocation: "a0" })).toBeUndefined();
});
