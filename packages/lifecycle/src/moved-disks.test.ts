import { expect, test } from "@jest/globals";
import { advance, diskSerialsOf, donorsOf, explain, recordsOf, statusOf } from "./index.ts";
import { after, changed, machine, policy, sketches, uid } from "./machine.fixture.ts";

const withDisk = (name, serialNumber, size = 1000) =>
  machine({ name, spec: { hardware: { storage: { devices: [{ serialNumber, size }] } } } }).server;
const old = machine({ name: "old", records: { kept: { namespace: "team" } } }).server;
const donorsAmong = (server, others) =>
  donorsOf(server, (serial) => [server, ...others].filter((each) => diskSerialsOf(each).includes(serial))).map(
    ({ metadata }) => metadata.name,
  );

test("a disk is known by its serial number, whatever its case and padding", () => {
  const others = [withDisk("old", " s4ev1234 "), withDisk("other", "S4EV9999")];
  expect(donorsAmong(withDisk("new", "S4EV1234"), others)).toEqual(["old"]);
});

test.each(["", "0", "00000000", "QM00001", "drive-scsi0", "0123456789ABCDEF", "Unknown"])(
  "%j names no disk",
  (serial) => expect(donorsAmong(withDisk("new", serial), [withDisk("old", serial)])).toEqual([]),
);

test("nor does the serial number of an empty drive, or one that a whole rack has", () => {
  expect(donorsAmong(withDisk("new", "20120731", 0), [withDisk("old", "20120731", 0)])).toEqual([]);
  const rack = ["a", "b", "c", "d"].map((name) => withDisk(name, "VOLUME0"));
  expect(donorsAmong(withDisk("new", "VOLUME0"), rack)).toEqual([]);
});

test.each([
  ["was discovered", sketches.justAccepted],
  ["arrived accepted and looks blank", { records: { inspection: { server: uid } } }],
])("a newcomer that %s is held, even once the other Server is gone, until a wipe is asked for", (_, sketch) => {
  const next = (subject, donors?) => advance(subject, policy, { now: after(1), id: "new" }, donors);
  const flagged = changed(machine(sketch), next(machine(sketch), [old]).change);
  expect(recordsOf(flagged.server).kept).toEqual({ namespace: "team" });
  expect(next(flagged)).toEqual({ kind: "rest" });
  expect(explain(flagged)).toMatchObject({ reason: "DisksMoved", message: expect.stringContaining("replace old m1") });

  flagged.server.metadata.annotations["ingot.dev/wipe"] = statusOf(flagged, []).wipeCode;
  const ordered = changed(flagged, next(flagged, [old]).change);
  expect(recordsOf(ordered.server)).toMatchObject({ wipe: { cause: "Requested" }, movedDisks: undefined });
  expect(next(ordered, [old]).kind).toBe("wait");
});
