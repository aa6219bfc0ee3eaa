import { expect, test } from "@jest/globals";
import { advance, choiceToTakeBack, decideBoot, explain, recordRelease, recordsOf, statusOf } from "./index.ts";
import { beginWipe, decideOrder, wantedPower, wipePolicyOf } from "./index.ts";
import { after, changed, machine, policy, sketches } from "./machine.fixture.ts";

const classOf = (name, spec) => ({ metadata: { name }, spec });
const elsewhere = { selector: { matchLabels: { rack: "other" } } };
const next = (subject, seconds, settings = {}) =>
  advance(subject, { ...policy, ...settings }, { now: after(seconds), id: "new" });
const step = (subject, seconds, settings?) => changed(subject, next(subject, seconds, settings).change);
const causeOf = ({ server }) => recordsOf(server).wipe?.cause;

const ref = { kind: "ServerClaim", namespace: "team", name: "web" };
const inUse = machine({
  ...sketches.provisioned,
  binding: { metalMachineRef: { ...ref, uid: "old" }, serverClassRef: { name: "db" } },
});

function release(settings, subject = inUse) {
  const moment = { now: after(0), id: "new" };
  const { change } = recordRelease(subject, { claim: "old", serverClass: "db" }, { ...policy, ...settings }, moment);
  return { ...changed(subject, change), binding: undefined };
}

const delayed = { classes: [classOf("db", { ...elsewhere, releasePolicy: { delayMinutes: 10 } })] };

test("with no policy and no limit, a release orders the wipe at once", () => {
  expect(causeOf(release({ classes: [classOf("far", { ...elsewhere, releasePolicy: { delayMinutes: 10 } })] }))).toBe(
    "Released",
  );
});

test("a delayed wipe leaves the machine running from its disk until the time is up", () => {
  const released = release(delayed);
  expect(explain(released)).toMatchObject({ phase: "Released", reason: "WipeDelayed" });
  expect(explain(released).message).toContain("2030-01-01T00:10:00");
  expect(wantedPower(released)).toBeUndefined();
  expect(decideBoot({ machine: released, defaultMethod: "ipxe-exit", now: after(1) }).kind).toBe("disk");
  expect(next(released, 599, delayed)).toEqual({ kind: "wait", forMs: 1000 });
  expect(causeOf(step(released, 600, delayed))).toBe("Released");
});

test("a class's terms outlive it, and follow it while it lives", () => {
  const recorded = step(inUse, 0, delayed);
  expect(next(release({ classes: [] }, recorded), 1, { classes: [] }).kind).toBe("wait");
  const relaxed = { classes: [classOf("db", elsewhere)] };
  expect(causeOf(step(step(release(delayed), 1, relaxed), 1, relaxed))).toBe("Released");
});

test("approval is a request for the wipe, which still counts as a release", () => {
  const settings = { classes: [classOf("any", { releasePolicy: { requireApproval: true } })] };
  const released = release(settings);
  expect(explain(released).reason).toBe("AwaitingApproval");
  expect(next(released, 1e8, settings).kind).toBe("wait");
  released.server.metadata.annotations["ingot.dev/wipe"] = statusOf(released, []).wipeCode;
  expect(causeOf(step(released, 1, settings))).toBe("Released");
});

test("the hourly limit holds a wipe back, and each that it allows is counted on the Server", () => {
  const waiting = step(release({ releaseSlotInMs: 5000 }), 1, { releaseSlotInMs: 5000 });
  expect(explain(waiting).reason).toBe("HourlyLimit");
  expect(next(waiting, 1, { releaseSlotInMs: 5000 })).toEqual({ kind: "wait", forMs: 5000 });
  const ordered = step(waiting, 6, { releaseSlotInMs: 0 });
  expect(causeOf(ordered)).toBe("Released");
  expect(recordsOf(ordered.server).limitedWipes).toEqual({ times: [after(6).toISOString()] });
});

test("in a copy, a release that was waiting is no cause to wipe", () => {
  const { server } = release(delayed);
  const copy = { server: { ...server, metadata: { ...server.metadata, uid: "copy" } }, binding: undefined };
  expect(next(copy, 1e6, delayed)).toEqual({ kind: "rest" });
  expect(explain(copy).reason).toBe("BindingLost");
});

test("the deleted claim's binding does not take the server back, but another claim's does", () => {
  const bound = (uid) => ({
    ...release(delayed),
    binding: { ...inUse.binding, spec: { ...inUse.binding.spec, metalMachineRef: { ...ref, uid } } },
  });
  expect(next(bound("old"), 1e6, delayed)).toEqual({ kind: "rest" });
  expect(explain(step(bound("new"), 1e6, delayed)).reason).toBe("Installed");
});

test.each([
  ["the same class", {}, { serverClassRef: { name: "db" } }, true],
  ["that very server", {}, { serverRef: { name: "m1" } }, true],
  ["another class", {}, { serverClassRef: { name: "web" } }, false],
  ["another server", {}, { serverRef: { name: "m2" } }, false],
  ["another namespace", { namespace: "other" }, { serverRef: { name: "m1" } }, false],
  ["another kind", { kind: "MetalMachine" }, { serverRef: { name: "m1" } }, false],
])("a claim for or of %s", (_, other, spec, getsIt) => {
  const { kind, ...metadata } = { ...ref, ...other };
  expect(choiceToTakeBack(release(delayed), { kind, metadata, spec })?.allocation).toBe(getsIt ? "a1" : undefined);
});

test("classes add up to the strongest method and every disk to keep, under the Server's own policy", () => {
  const classes = [
    classOf("a", { wipePolicy: { method: "secure", keep: [{ type: "HDD" }] } }),
    classOf("b", { wipePolicy: { method: "quick", keep: [{ type: "HDD" }, { type: "SD" }], usb: true } }),
    classOf("c", { ...elsewhere, wipePolicy: { keep: [{ type: "NVMe" }] } }),
  ];
  const orderedWith = (wipePolicy) =>
    wipePolicyOf(
      step(machine({ ...sketches.justAccepted, spec: { wipePolicy, cordoned: true } }), 1, { classes }).server,
    );
  expect(orderedWith(undefined)).toEqual({ method: "secure", keep: [{ type: "HDD" }, { type: "SD" }], usb: true });
  expect(orderedWith({ method: "zero", keep: [{ serialNumber: "X" }], usb: false })).toEqual({
    method: "zero",
    keep: [{ serialNumber: "X" }, { type: "HDD" }, { type: "SD" }],
    usb: false,
  });
});

test("a standing order learns of a disk to keep, and does not forget it", () => {
  const classes = [classOf("a", { wipePolicy: { keep: [{ type: "HDD" }] } })];
  const told = step(machine(sketches.wiping), 1, { classes });
  expect(wipePolicyOf(told.server).keep).toEqual([{ type: "HDD" }]);
  expect(next(told, 1, { classes: [] }).kind).toBe("wait");
});

test("a class whose expression fails for a server still keeps its disks, but wipes no more of them", () => {
  const wipePolicy = { keep: [{ type: "HDD" }], usb: true };
  const classes = [classOf("a", { qualifiers: { expression: "nvme[1].gb > 0" }, wipePolicy })];
  const { server } = step(machine(sketches.justAccepted), 1, { classes });
  expect(wipePolicyOf(server)).toMatchObject({ keep: [{ type: "HDD" }], usb: false });
});

const boundAgain = (subject) => ({
  ...subject,
  binding: { ...inUse.binding, spec: { ...inUse.binding.spec, metalMachineRef: { ...ref, uid: "new" } } },
});

test("a release ends when a claim takes the server back, even while it is paused", () => {
  const paused = boundAgain(release(delayed));
  paused.server.metadata.annotations["ingot.dev/paused"] = "";
  expect(recordsOf(step(paused, 1, delayed).server).released).toBeUndefined();
});

test("a server that was released during its install is not installed again when it is taken back", () => {
  const back = step(boundAgain(release(delayed, changed(inUse, { installed: null }))), 1, delayed);
  expect(decideBoot({ machine: back, defaultMethod: "ipxe-exit", now: after(1) }).kind).toBe("disk");
});

test("the wipe of a machine that no agent has seen waits until its classes are known", () => {
  const qualifiers = { expression: "disks.size() > 0" };
  const classes = [classOf("a", { qualifiers, wipePolicy: { method: "secure" } })];
  const unseen = machine();
  unseen.server.metadata.annotations["ingot.dev/wipe"] = statusOf(unseen, []).wipeCode;
  const ordered = step(unseen, 1, { classes });
  const seen = structuredClone(ordered);
  seen.server.spec.hardware = { storage: { devices: [{ size: 1e9 }] } };
  expect(decideOrder(seen, "").kind).toBe("wait");
  expect(beginWipe(seen, { order: "new", run: "r" }, { agent: "stock", defaultMethod: "quick" }, after(1)).kind).toBe(
    "refused",
  );

  const judged = step(seen, 1, { classes });
  expect([decideOrder(judged, "").kind, wipePolicyOf(judged.server).method]).toEqual(["wipe", "secure"]);
});
