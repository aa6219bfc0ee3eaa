import { describe, expect, test } from "@jest/globals";
import { advance, beginWipe, decideOrder, explain, heartbeat, meetStockAgent, orderWipe } from "./index.ts";
import { disksLeftAlone, recordsOf, reportWipe } from "./index.ts";
import { disksHandedOut, planDisks } from "./kept-disks.ts";
import { after, changed, disk, machine, policy, sample, sketches } from "./machine.fixture.ts";

const GIB = 2 ** 30;
const system = { deviceName: "/dev/sda", serialNumber: "S1", wwid: "naa.1", type: "SSD", size: 100 * GIB };
const data = {
  deviceName: "/dev/sdb",
  serialNumber: "S2",
  wwid: "naa.2",
  productName: "Big  One",
  type: "HDD",
  size: 4000 * GIB,
};
const stick = { deviceName: "/dev/sdc", serialNumber: "S3", size: GIB, usb: true };
const hardware = { storage: { devices: [system, data, stick] } };
const ref = { order: "w1", run: "r1" };
const current = { agent: "current", defaultMethod: "quick", disks: hardware.storage.devices };
const moment = { now: after(1), id: "w2" };

const fatesOf = (disks, keep, usb = false) =>
  planDisks(disks, { keep, usb }).map(({ fate, reason }) => (reason ? `${fate} ${reason}` : fate));

describe("a plan", () => {
  test.each([
    [{ serialNumber: " s2" }, true],
    [{ serialNumber: "S" }, false],
    [{ wwid: "NAA.2" }, true],
    [{ productName: "big one", type: "HDD" }, true],
    [{ productName: "Big One", type: "SSD" }, false],
    [{ minSizeGiB: 4000, maxSizeGiB: 4000 }, true],
    [{ minSizeGiB: 4001 }, false],
    [{ maxSizeGiB: 3999 }, false],
  ])("with %j keeps the data disk: %s", (selector, isKept) => {
    expect(fatesOf([data], [selector])).toEqual([isKept ? "Kept Selected" : "Wiped"]);
  });

  test.each([
    ["another path with its WWID", { serialNumber: "" }, "Kept Selected"],
    ["another path with only its serial", { wwid: "" }, "Kept Selected"],
    ["another namespace with its serial", { wwid: "naa.3" }, "Wiped"],
    ["a disk with neither", { wwid: "", serialNumber: "" }, "Wiped"],
  ])("that keeps a disk decides on %s", (_, changes, fate) => {
    const other = { ...data, type: "Unknown", ...changes };
    expect(fatesOf([data, other], [{ type: "HDD" }])).toEqual(["Kept Selected", fate]);
  });

  test("wipes USB disks only if told to, and keeps no drive that holds nothing of the machine's", () => {
    const skipped = ["ReadOnly", "VirtualMedia"].map((skipReason) => ({ ...data, skipReason }));
    const disks = [stick, { ...stick, blank: true }, ...skipped];
    expect(fatesOf(disks, [{ type: "HDD" }])).toEqual([
      "Kept USB",
      "Skipped USB",
      "Kept Selected",
      "Skipped VirtualMedia",
    ]);
    expect(fatesOf(disks, [], true)).toEqual(["Wiped", "Wiped", "Skipped ReadOnly", "Skipped VirtualMedia"]);
  });
});

describe("an attempt under way", () => {
  const begun = (wipePolicy) => {
    const ordered = machine({ ...sketches.wiping, spec: { hardware, wipePolicy } });
    return recordsOf(changed(ordered, beginWipe(ordered, ref, current, after(0)).change).server);
  };
  const keep = [{ type: "HDD" }];

  test.each([
    ["a disk that it writes is kept", {}, { keep }, true],
    ["an entry matches nothing", {}, { keep: [{ serialNumber: "typo" }] }, true],
    ["USB is turned off", { usb: true }, {}, true],
    ["a kept disk is kept twice", { keep }, { keep: [...keep, { serialNumber: "S2" }] }, false],
    ["a disk is no longer kept", { keep }, {}, false],
    ["USB is turned on", {}, { usb: true }, false],
    ["the method changes", {}, { method: "secure" }, false],
  ])("when %s", (_, before, wipePolicy, stops) => {
    const subject = machine({ records: begun(before), spec: { hardware, wipePolicy } });
    expect(heartbeat(subject, ref, 60_000, after(1)).kind).toBe(stops ? "refused" : "allowed");
    expect(decideOrder(subject, "").failures).toBe(stops ? 1 : 0);
  });

  test("that was stopped does not count, and the order stays as the agent has seen it", () => {
    const { wipe, attempt } = begun({});
    const last = machine({
      records: { wipe, attempt: { ...attempt, number: 3 } },
      spec: { hardware, wipePolicy: { keep } },
    });
    const next = changed(last, beginWipe(last, { ...ref, run: "r2" }, current, after(1)).change);
    expect(recordsOf(next.server).attempt).toMatchObject({ run: "r2", number: 3 });
    expect(decideOrder(next, "")).toEqual(decideOrder(last, ""));
  });
});

test("an unasked wipe does not begin if a disk that it would wipe is not blank", () => {
  const records = { wipe: { ...sample.wipe, cause: "FoundBlank" } };
  const offer = { ...current, disks: [{ ...system, blank: true }, data] };
  const kindWith = (keep) => beginWipe(machine({ records, spec: { wipePolicy: { keep } } }), ref, offer, after(0)).kind;
  expect([kindWith([]), kindWith([{ type: "HDD" }])]).toEqual(["refused", "allowed"]);
});

test("a look leaves out a disk only on an accepted machine whose wipe has left it alone", () => {
  const leftAlone = (accepted, records) =>
    disksLeftAlone(machine({ spec: { accepted }, records }).server, [system, stick]);
  const { clean } = sample;
  expect([leftAlone(false, { clean }), leftAlone(true, {}), leftAlone(true, { clean })]).toEqual([
    [],
    [],
    ["/dev/sdc"],
  ]);
});

describe("the stock agent", () => {
  const meet = (spec, records = {}) => {
    const ordered = machine({ records: { wipe: sample.wipe, ...records }, spec });
    return changed(ordered, meetStockAgent(ordered, { run: "r1", quick: true, setUpBmc: false }, after(0)));
  };

  test("is told the policy's method", () => {
    expect(recordsOf(meet({ wipePolicy: { method: "zero" } }).server).attempt.stock.quick).toBe(false);
  });

  test.each([
    ["erase securely", { wipePolicy: { method: "secure" } }, {}],
    ["keep disks", {}, { wipe: { ...sample.wipe, policy: { keep: [{ type: "HDD" }] } } }],
    ["leave USB disks alone", { wipePolicy: { usb: false } }, {}],
    ["leave USB disks alone", {}, { kept: { namespace: "team" } }],
  ])("is not told to wipe if it would have to %s, and the Server says so", (what, spec, records) => {
    const met = meet(spec, records);
    expect(recordsOf(met.server).attempt.stock).toBeUndefined();
    expect(decideOrder(met, "").kind).toBe("wait");
    const quarantined = changed(met, advance(met, policy, moment).change);
    expect(explain(quarantined)).toMatchObject({
      phase: "Quarantined",
      message: expect.stringContaining(`Sidero's stock agent cannot ${what}`),
    });
    expect(orderWipe(quarantined, "Requested", policy, moment).change.wipe.restartFirst).toBe(true);
  });
});

describe("a report", () => {
  const kept = { deviceName: "/dev/sdb", outcome: "Kept", reason: "Selected" };
  const [usbWiped, usbKept] = [
    { ...disk, usb: true },
    { ...kept, usb: true, reason: "USB" },
  ];
  const usbBlank = { ...usbKept, outcome: "Skipped" };
  const report = (records, disks, spec = {}) => {
    const subject = machine({ records: { ...records, attempt: sample.attempt }, spec });
    const { change, failure } = reportWipe(subject, ref, disks, after(1));
    return { failure, ...recordsOf(changed(subject, change).server) };
  };
  const releasedWith = (counts) => ({ ...sketches.released.records, holder: { ...sample.holder, ...counts } });

  test.each([
    ["a wiped disk is now kept", [disk, disk], [disk, kept], true],
    ["a kept disk is now wiped", [disk, kept], [disk, disk], true],
    ["a kept disk is there, and a wiped one gone", [disk, disk, kept], [disk, kept], false],
    ["a kept disk is gone", [disk, kept], [disk], false],
    ["a stick was pulled", [disk, usbKept], [disk], true],
    ["a stick is there, and a wiped disk gone", [disk, disk], [disk, usbKept], false],
    ["a wiped USB disk is now left alone", [disk, usbWiped], [disk, usbBlank], true],
  ])("counts the disks that were handed out when %s", (_, before, now, isClean) => {
    expect(report(releasedWith(disksHandedOut(before)), now).failure === undefined).toBe(isClean);
  });

  test("counts USB disks for a holder that was recorded when they were always wiped", () => {
    expect(report(releasedWith({ disks: 2 }), [disk, usbKept]).failure).toBeUndefined();
    expect(report(releasedWith({ disks: 1 }), [usbKept]).failure).toContain("only USB disks");
  });

  test.each([
    ["names the holder's namespace", releasedWith({}), [disk, usbKept], { namespace: "team" }],
    ["names nobody if nobody had the server", { wipe: sample.wipe }, [kept], undefined],
    [
      "leaves the name while a disk is kept",
      { wipe: sample.wipe, kept: { namespace: "a" } },
      [kept],
      { namespace: "a" },
    ],
    ["leaves the name if it fails", { wipe: sample.wipe, kept: { namespace: "a" } }, [], { namespace: "a" }],
    ["removes the name once none is", { wipe: sample.wipe, kept: { namespace: "a" } }, [disk, usbBlank], undefined],
  ])("%s", (_, records, disks, expected) => {
    expect(report(records, disks).kept).toEqual(expected);
  });

  test("names a storage controller that has no driver", () => {
    const pci = { address: "0000:18:00.0", vendorId: "1000", deviceId: "10e2", class: "0104" };
    const spec = { hardware: { pciDevices: [pci, { ...pci, driver: "ahci" }, { ...pci, class: "0200" }] } };
    const name = "PCI 0000:18:00.0 (1000:10e2)";
    expect(report({ wipe: sample.wipe }, [disk], spec).clean.disks).toEqual([
      disk,
      { deviceName: name, outcome: "Skipped", reason: "NoDriver" },
    ]);
    expect(report({ wipe: sample.wipe }, [usbKept], spec).failure).toMatch(
      /only USB disks.*; the storage controller at PCI/,
    );
  });
});
