import { randomBytes } from "node:crypto";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { Code, ConnectError } from "@connectrpc/connect";
import { eventually } from "@ingot/local-cluster";
import { SkipReason, WipeMethod } from "@ingot/proto";
import { wipeOrder } from "./testing/agent-api.ts";
import { fileDisk, MIB } from "./testing/file-disk.ts";
import { createRig, type Rig, stallWrites } from "./testing/rig.ts";

let rig: Rig;
beforeEach(async () => {
  rig = await createRig();
  rig.disk.put(randomBytes(rig.disk.sizeBytes), 0);
});
afterEach(() => rig[Symbol.asyncDispose]());

const said = (pattern: RegExp) => eventually(() => expect(rig.lines).toContainEqual(expect.stringMatching(pattern)));
const refuse = (code: Code) => () => Promise.reject(new ConnectError("refused", code));
const steps = () => rig.api.calls.map(({ method }) => method).filter((method) => method !== "heartbeat");

async function reports(count: number) {
  await eventually(() => expect(rig.api.requests("reportWipe")).toHaveLength(count));
  return rig.api.requests("reportWipe");
}

/** Orders are taken in turn, so once this one shows, the agent has finished with all before it. */
async function drain(reason = "drained") {
  rig.api.send({ order: { case: "wait", value: { reason } } });
  await said(new RegExp(reason));
}

test("wipes when the order comes, with no reboot, and writes nothing before it has leave", async () => {
  let openedBeforeLeave: string[] = [];
  rig.api.before.beginWipe = () => void (openedBeforeLeave = [...rig.disk.opened]);
  void rig.start();
  await said(/not accepted/);
  rig.api.send(wipeOrder());
  const [report] = await reports(1);

  expect(steps()).toEqual(["register", "watchOrders", "refreshInventory", "beginWipe", "reportWipe"]);
  expect(openedBeforeLeave).toEqual(["read", "read"]);
  expect(report).toMatchObject({
    attempt: { orderId: "order-one", runId: rig.api.requests("beginWipe")[0]?.attempt?.runId },
    disks: [{ deviceName: "/dev/sda", serial: "S1", outcome: { case: "wiped", value: { method: WipeMethod.FULL } } }],
  });
  expect(rig.disk.isZero()).toBe(true);
  expect(rig.reboots).toBe(0);
});

test("skips what is out of scope, fails what cannot be opened, and still wipes the rest", async () => {
  const skipped = [
    fileDisk(rig.dir, { deviceName: "/dev/sdb", sizeBytes: 0 }),
    fileDisk(rig.dir, { deviceName: "/dev/sdc", readOnly: true }),
    fileDisk(rig.dir, { deviceName: "/dev/sr0", type: "optical" }),
    fileDisk(rig.dir, { deviceName: "/dev/sdd", usb: true, vendor: "iDRAC", model: "Virtual Floppy" }),
  ];
  const broken = fileDisk(rig.dir, { deviceName: "/dev/sde", open: () => Promise.reject(new Error("x".repeat(600))) });
  rig.disks.push(...skipped, broken);
  rig.api.send(wipeOrder({ method: WipeMethod.QUICK }));
  void rig.start();

  expect((await reports(1))[0]?.disks.map(({ outcome }) => outcome)).toMatchObject([
    { case: "wiped", value: { method: WipeMethod.QUICK, verifiedBytes: BigInt(4 * MIB) } },
    { case: "skipped", value: SkipReason.ZERO_SIZE },
    { case: "skipped", value: SkipReason.READ_ONLY },
    { case: "skipped", value: SkipReason.OPTICAL },
    { case: "skipped", value: SkipReason.VIRTUAL_MEDIA },
    { case: "failed", value: "cannot open it: ".padEnd(512, "x") },
  ]);
  expect(skipped.flatMap(({ opened }) => opened)).toEqual([]);
});

test("wipes disks side by side, and tells how far each is", async () => {
  const second = fileDisk(rig.dir, { deviceName: "/dev/sdb" });
  rig.disks.push(second);
  // Two markers, their removal, and the first MiB.
  stallWrites(rig.disk, 6);
  rig.api.send(wipeOrder());
  void rig.start({ diskMs: 600_000 });

  await eventually(() => {
    const progress = rig.api.requests("heartbeat").at(-1)?.disks ?? [];
    expect(progress.map((disk) => `${disk.deviceName} ${disk.doneBytes}/${disk.totalBytes}`).sort()).toEqual([
      `/dev/sda ${MIB}/${16 * MIB}`,
      `/dev/sdb ${16 * MIB}/${16 * MIB}`,
    ]);
  });
});

test("carries out an order once, and again when its failures change", async () => {
  rig.api.send(wipeOrder());
  void rig.start();
  await said(/The machine is clean/);
  await drain();
  rig.api.send(wipeOrder());
  await said(/carried out already/);
  rig.api.send(wipeOrder({ failures: 1 }));
  const [first, second] = await reports(2);

  expect(rig.api.requests("refreshInventory")).toHaveLength(2);
  expect(first?.attempt?.runId).not.toBe(second?.attempt?.runId);
});

test("carries on when the same order is repeated, with the token that came with it", async () => {
  const writes = stallWrites(rig.disk, 6);
  rig.api.send(wipeOrder());
  void rig.start();
  await writes.reached;
  rig.api.sessionTokens.add("renewed");
  rig.api.send({ ...wipeOrder(), sessionToken: "renewed" });
  await eventually(() => expect(rig.api.calls.at(-1)).toMatchObject({ method: "heartbeat", token: "renewed" }));
  writes.release();
  await reports(1);
  expect(rig.api.requests("beginWipe")).toHaveLength(1);
});

test("leaves data alone if nobody asked for the wipe, until somebody does", async () => {
  const before = rig.disk.get();
  rig.api.send(wipeOrder({ onlyIfBlank: true }));
  void rig.start();
  await said(/Not wiping: nobody asked for it, and \/dev\/sda is not blank/);
  expect(steps()).toEqual(["register", "watchOrders", "refreshInventory"]);
  expect(rig.disk.get().equals(before)).toBe(true);

  rig.api.send(wipeOrder());
  await reports(1);
  expect(rig.disk.isZero()).toBe(true);
});

test("wipes a blank disk that nobody asked about, but not one that it cannot read", async () => {
  const disk = fileDisk(rig.dir);
  rig.disks = [disk];
  disk.tamper = () => ({ read: () => Promise.reject(new Error("EIO")) });
  rig.api.send(wipeOrder({ onlyIfBlank: true }));
  void rig.start();
  await said(/not blank \(unreadable: cannot read at byte 0: EIO\)/);
  expect(disk.opened).not.toContain("write");

  disk.tamper = () => ({});
  rig.api.send(wipeOrder({ onlyIfBlank: true, orderId: "order-two" }));
  expect((await reports(1))[0]?.disks[0]?.outcome.case).toBe("wiped");
});

test("does not guess at a method", async () => {
  rig.api.send(wipeOrder({ method: 9 as WipeMethod }));
  void rig.start();
  await said(/Not wiping: the order names a method/);
  expect(rig.disk.opened).not.toContain("write");
});

test("writes nothing if the order promised a plan and the leave has none", async () => {
  rig.api.send(wipeOrder({ planned: true }));
  void rig.start();
  await said(/gave leave without saying which disks to keep/);
  expect(rig.disk.opened).not.toContain("write");
});

test("touches neither disk nor BMC when refused leave, and asks again when the order is repeated", async () => {
  let bmcOpened = false;
  rig.host.ipmi = async () => void (bmcOpened = true);
  rig.api.setUpBmc = true;
  rig.api.before.beginWipe = refuse(Code.FailedPrecondition);
  rig.api.send(wipeOrder());
  void rig.start();
  await said(/Stopped work on the order/);
  expect(rig.disk.opened).not.toContain("write");
  expect(bmcOpened).toBe(false);

  delete rig.api.before.beginWipe;
  rig.api.send();
  await reports(1);
  expect(bmcOpened).toBe(true);
});

test.each([
  ["another order comes", () => drain()],
  [
    "a heartbeat is refused",
    () => ((rig.api.before.heartbeat = refuse(Code.FailedPrecondition)), said(/Stopped work on the order/)),
  ],
])("stops writing when %s, and starts afresh if the order returns", async (_, interrupt) => {
  const writes = stallWrites(rig.disk, 6);
  rig.api.send(wipeOrder());
  void rig.start();
  await writes.reached;
  await interrupt();
  writes.release();
  await drain("stopped");
  expect(writes.count()).toBe(6);
  expect(steps()).not.toContain("reportWipe");

  delete rig.api.before.heartbeat;
  rig.api.send(wipeOrder());
  await reports(1);
  expect(rig.disk.isZero()).toBe(true);
});

test("closes the disks before it reboots", async () => {
  const events: string[] = [];
  const writes = stallWrites(rig.disk, 1);
  const stall = rig.disk.tamper;
  rig.disk.tamper = (device) => ({
    ...stall(device),
    close: () => device.close().then(() => void events.push("close")),
  });
  rig.host.reboot = async () => void events.push("reboot");
  rig.api.send(wipeOrder());
  const running = rig.start();
  await writes.reached;
  events.length = 0;
  rig.api.send({ order: { case: "reboot", value: {} } });
  await running;
  expect(events).toEqual(["close", "reboot"]);
});

test("finishes a wipe while agent-api is down, and reports it afterwards", async () => {
  const writes = stallWrites(rig.disk, 1);
  rig.api.send(wipeOrder());
  void rig.start();
  await writes.reached;
  await rig.api.stop();
  await said(/cannot reach agent-api/);
  writes.release();
  await said(/Wiped \/dev\/sda/);
  expect(rig.disk.isZero()).toBe(true);

  await rig.api.resume();
  expect((await reports(1))[0]?.disks[0]?.outcome.case).toBe("wiped");
  expect(rig.api.requests("beginWipe")).toHaveLength(1);
});

test("does not report a wipe during which a disk appeared", async () => {
  const late = fileDisk(rig.dir, { deviceName: "/dev/sdb", serial: "LATE" });
  late.put("data", 0);
  rig.api.before.beginWipe = () => void (rig.disks = [rig.disk, late]);
  rig.api.send(wipeOrder());
  void rig.start();
  await said(/\/dev\/sdb .* appeared during the wipe/);
  expect(steps()).not.toContain("reportWipe");

  rig.api.send();
  expect((await reports(1))[0]?.disks).toHaveLength(2);
  expect(late.isZero()).toBe(true);
});

test.each([
  ["fails", () => Promise.reject(new Error("no driver"))],
  ["never answers", () => new Promise<never>(() => undefined)],
])("wipes all the same when the BMC %s", async (_, transport) => {
  rig.host.ipmi = async () => transport;
  rig.api.setUpBmc = true;
  rig.api.send(wipeOrder());
  void rig.start({ bmcMs: 50 });
  await said(/The machine is clean/);
  expect(rig.lines).toContainEqual(expect.stringMatching(/^Could not create a BMC user/));
  expect(steps()).not.toContain("setBmc");
});
