import { expect, test } from "@jest/globals";
import { assess, beginWipe, decideOrder, heartbeat, recordInspection, recordsOf, reportWipe } from "./index.ts";
import { after, changed, disk, machine, sample, sketches, uid } from "./machine.fixture.ts";

const { wipe, attempt } = sample;
const ref = { order: "w1", run: "r1" };
const offer = { agent: "current", defaultMethod: "quick", disks: [] };
const underWay = machine({ records: { ...sketches.released.records, attempt } });

test.each([
  ["unaccepted", { records: { wipe }, spec: { accepted: false } }],
  ["paused", { records: { wipe }, annotations: { "cluster.x-k8s.io/paused": "" } }],
  ["a copy", { records: { wipe }, uid: "uid-2" }],
  ["under another order", { records: { wipe: { ...wipe, id: "w2" } } }],
  ["still bound", { ...sketches.released, binding: {} }],
  ["quarantined", { records: { wipe: { ...wipe, quarantine: "x" } } }],
  ["out of attempts", { records: { wipe, attempt: { ...attempt, run: "r0", number: 3 } } }],
  ["in use", sketches.provisioned],
])("no wipe begins, goes on or ends on a machine that is %s", (_, sketch) => {
  const subject = machine(sketch);
  const verdicts = [
    beginWipe(subject, ref, offer, after(0)),
    heartbeat(subject, ref, 60_000, after(0)),
    reportWipe(subject, ref, [disk], after(0)),
  ];
  expect(verdicts.map(({ kind }) => kind)).toEqual(["refused", "refused", "refused"]);
});

test("beginning twice counts once, and a new run counts again", () => {
  expect(beginWipe(machine(sketches.wiping), ref, offer, after(0))).toMatchObject({ change: { attempt } });
  expect(beginWipe(underWay, ref, offer, after(5))).toEqual({ kind: "allowed", change: {} });
  expect(beginWipe(underWay, { ...ref, run: "r2" }, offer, after(5)).change.attempt).toMatchObject({
    run: "r2",
    number: 2,
  });
});

test("liveness is written once per third of the time-out", () => {
  expect(heartbeat(underWay, ref, 60_000, after(19)).change).toEqual({});
  expect(heartbeat(underWay, ref, 60_000, after(20)).change.attempt.aliveAt).toBe(after(20).toISOString());
});

test("a verified report clears the holder, and may be repeated", () => {
  const wiped = changed(underWay, reportWipe(underWay, ref, [disk], after(0)).change);
  expect(recordsOf(wiped.server)).toEqual({ clean: { ...sample.clean, cause: "Released" } });
  expect(reportWipe(wiped, ref, [disk], after(1))).toEqual({ kind: "allowed", change: {}, failure: undefined });
});

test.each([
  [
    "a failed disk",
    [disk, { deviceName: "/dev/sdb", serialNumber: "S2", outcome: "Failed", reason: "EIO" }],
    "/dev/sdb (serial S2): EIO",
  ],
  ["a disk that was not read back", [{ ...disk, verifiedBytes: 0 }], "/dev/sda: nothing was read back"],
  ["a disk that has vanished", [], "1 disks were handed out, but only 0 could be wiped"],
  [
    "a disk that has turned read-only",
    [{ deviceName: "/dev/sda", outcome: "Skipped" }],
    "1 disks were handed out, but only 0 could be wiped",
  ],
])("%s keeps the holder and asks for another attempt", (_, disks, failure) => {
  const verdict = reportWipe(underWay, ref, disks, after(1));
  const failed = changed(underWay, verdict.change);
  expect(verdict.failure).toBe(failure);
  expect(recordsOf(failed.server).holder).toEqual(sample.holder);
  expect(decideOrder(failed, "a1")).toEqual({ kind: "wipe", id: "w1", failures: 1, onlyIfBlank: false });
  expect(reportWipe(failed, ref, [disk], after(2))).toEqual({ kind: "allowed", change: {}, failure });
});

test("an agent that booted before the hand-out gets no order but to reboot", () => {
  expect(decideOrder(machine(sketches.released), "").kind).toBe("reboot");
});

test("a first wipe that finds no disk is a failure, unless an operator asked for it", () => {
  const failureOf = (cause) =>
    reportWipe(machine({ records: { wipe: { ...wipe, cause }, attempt } }), ref, [], after(1)).failure;
  expect([failureOf("Accepted"), failureOf("Requested")]).toEqual([expect.stringContaining("no disk"), undefined]);
});

test.each([undefined, attempt])("data that turns up during an unasked wipe calls it off", (begun) => {
  const ordered = machine({ records: { wipe: { ...wipe, cause: "FoundBlank" }, attempt: begun } });
  expect(decideOrder(ordered, "")).toMatchObject({ kind: "wipe", onlyIfBlank: true });
  expect(assess(changed(ordered, recordInspection(ordered, "GPT"))).state).toBe("held");
});

test("only an unaccepted machine with no holder counts as discovered", () => {
  const unaccepted = { spec: { accepted: false } };
  expect(recordInspection(machine(unaccepted), undefined)).toEqual({ discovered: { server: uid } });
  expect(recordInspection(machine({ ...sketches.bindingLost, ...unaccepted }), "GPT")).toEqual({});
  expect(recordInspection(machine(), "GPT")).toEqual({ inspection: { server: uid, found: "GPT" } });
});
