import { randomUUID } from "node:crypto";
import { serverClasses, servers, type Server, type WipePolicy } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { recordsOf } from "@ingot/lifecycle";
import { eventually } from "@ingot/local-cluster";
import type { Machine, SimulatedDisk } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { AgentClient, ingotSucceeds, isBlank, randomMac, refusalOf, Site } from "../src/site/index.ts";

type Options = Parameters<Site["rack"]>[0];

const MIB = 1024 * 1024;
let site: Site;

beforeAll(async () => {
  // The time-out is agent-api's alone: agents send a heartbeat every half second, and the controller restarts nothing.
  site = await Site.open({ set: { "agent-api": { "insecure-wipe": false, "server-reboot-timeout": "3s" } } });
});
afterAll(() => site[Symbol.asyncDispose]());

const unique = (name: string): string => `${name}-${randomUUID().slice(0, 8)}`;
const messageOf = ({ status }: Server): string => findCondition(status.conditions, "Ready").message;
const summaryOf = ({ status }: Server): string[] =>
  status.lastWipe.disks.map(({ outcome, method, reason }) => [outcome, method, reason].filter(Boolean).join(" "));

/** The result checks that none of the disks has been so much as opened for writing since. */
async function watch(...disks: SimulatedDisk[]): Promise<() => Promise<void>> {
  const look = () => Promise.all(disks.map(async (disk) => [await disk.digest(), disk.opensForWriting, disk.writes]));
  const before = await look();
  return async () => expect(await look()).toEqual(before);
}

async function acceptWith(machine: Machine, wipePolicy: WipePolicy): Promise<void> {
  await site.edit(machine, { spec: { accepted: true, wipePolicy } });
}

async function wipeAgain(machine: Machine, wipePolicy: object, phase = "Available"): Promise<Server> {
  const before = await site.edit(machine, { spec: { wipePolicy } });
  await site.requestWipe(machine);
  await eventually(async () => {
    expect((await site.server(machine)).status.lastWipe.time).not.toBe(before.status.lastWipe.time);
  });
  return site.reaches(machine, phase);
}

async function createClass(wipePolicy: WipePolicy): Promise<Options> {
  const productName = unique("model");
  const qualifiers = { hardware: [{ system: { productName } }] };
  await site.kube.create(serverClasses, { metadata: { name: productName }, spec: { qualifiers, wipePolicy } });
  await eventually(async () => expect((await site.kube.get(serverClasses, productName)).status).toBeDefined());
  return { system: { productName } };
}

/** Starts a clean machine behind Ingot's back. Its agent must find nothing, so that it comes to rest again. */
async function looksAgain(machine: Machine): Promise<void> {
  const before = await site.server(machine);
  machine.powerOn();
  await eventually(async () => {
    const { status } = await site.server(machine);
    expect(status.restingSince).not.toBe(before.status.restingSince);
    expect(status).toMatchObject({ phase: "Available", ready: true, lastWipe: before.status.lastWipe });
  });
}

describe("methods", () => {
  test.concurrent("the Server's method beats agent-api's flag, and each disk gets a record", async () => {
    const disks = [{ discards: false }, { discards: false, raidVolume: true }, { type: "optical" }];
    const machine = await site.discovered({ disks });
    const begun = Date.now();
    await acceptWith(machine, { method: "quick" });
    const quick = await site.reaches(machine, "Available");
    expect(summaryOf(quick)).toEqual(["Wiped Quick", "Wiped Quick VolumeOnly", "Skipped Optical"]);
    const [record] = quick.status.lastWipe.disks;
    expect(record).toMatchObject({ serialNumber: machine.disks[0].serial, verifiedBytes: 4 * MIB });
    expect(Date.parse(record.time)).toBeGreaterThan(begun);
    expect(await machine.disks[0].isAllZeros()).toBe(false);

    const zero = await wipeAgain(machine, { method: "zero" });
    expect(summaryOf(zero)).toEqual(["Wiped Zero", "Wiped Zero VolumeOnly", "Skipped Optical"]);
    expect(await machine.disks[0].isAllZeros()).toBe(true);
  });

  test.concurrent(
    "a class's secure wipe has every drive erase itself at once, and shows how far they are",
    async () => {
      const options = await createClass({ method: "secure" });
      const disks = [{ type: "nvme", nvmeErases: ["sanitize-crypto"], hangsOn: "erases" }, { enhancedErase: false }];
      const machine = await site.discovered({ ...options, disks });
      const oldData = await machine.disks[0].read(3 * MIB, 4096);
      await site.accept(machine);

      await eventually(async () => {
        expect(messageOf(await site.server(machine))).toContain("/dev/sda 50%, /dev/sdb 100%.");
      });
      expect(await ingotSucceeds(site.stack.kubernetes.kubeconfig, "timeline", machine.uuid)).toMatch(
        /\/dev\/sda \d+%/,
      );
      machine.disks[0].quirks.hangsOn = "nothing";
      expect(summaryOf(await site.reaches(machine, "Available"))).toEqual([
        "Wiped NVMeSanitizeCrypto",
        "Wiped ATASecureErase",
      ]);
      expect(machine.disks.map(({ erases }) => erases)).toEqual([["sanitize-crypto"], ["erase"]]);
      expect((await machine.disks[0].read()).includes(oldData)).toBe(false);

      // The noise that the crypto erase left does not pass for data.
      await looksAgain(machine);
    },
  );

  test.concurrent(
    "a secure wipe that a disk cannot do never becomes a weaker one, and is not tried for ever",
    async () => {
      const disks = [
        { secureErase: "unsupported" },
        { secureErase: "frozen" },
        { raidVolume: true },
        { secureErase: "lying" },
      ];
      const machine = await site.discovered({ disks });
      const untouched = await watch(...machine.disks.slice(0, 3));
      await acceptWith(machine, { method: "secure" });

      const server = await site.reaches(machine, "Quarantined", "WipeFailed");
      expect(summaryOf(server)).toEqual([
        expect.stringMatching(/^Failed it has no ATA secure erase: choose the method zero/),
        expect.stringMatching(/^Failed the firmware has frozen .* while the agent runs$/),
        expect.stringMatching(/^Failed it is a RAID volume.* or keep the disk$/),
        expect.stringMatching(/^Failed it reported an erase, but \d+ of \d+ markers are still on it/),
      ]);
      expect(messageOf(server)).toContain(`all 3 attempts: /dev/sda (serial ${machine.disks[0].serial})`);
      await eventually(() => expect(machine.consoleLog.at(-1)).toContain("The Server is quarantined"));
      expect(machine.disks[3].erases).toHaveLength(3);
      await untouched();
    },
  );

  test.concurrent("a drive that lost power in its erase is unlocked and erased by the next attempt", async () => {
    const machine = await site.discovered({ disks: [{ hangsOn: "erases", enhancedErase: false }] });
    const [disk] = machine.disks;
    await acceptWith(machine, { method: "secure" });
    await eventually(() => expect(disk.controller.password).toBe("ingot-erase"));
    await machine.powerOff();
    expect(disk.controller.obstacle).toBe("locked");

    disk.quirks.hangsOn = "nothing";
    machine.powerOn();
    expect(summaryOf(await site.reaches(machine, "Available"))).toEqual(["Wiped ATASecureErase"]);
    expect([disk.controller.password, await disk.isAllZeros()]).toEqual([undefined, true]);
  });
});

describe("disks to keep", () => {
  test.concurrent("a server with kept data goes only to its last owner's namespace, until that is wiped", async () => {
    const [owner, other] = [unique("owner"), unique("other")];
    for (const namespace of [owner, other]) await site.kubectl("create", "namespace", namespace);
    const serial = unique("DATA");
    const { machine, claim } = await site.provisioned({ disks: [{}, { serial }] }, { namespace: owner });
    await machine.disks[1].fillWithRandomData();
    const untouched = await watch(machine.disks[1]);
    await site.edit(machine, { spec: { wipePolicy: { keep: [{ serialNumber: serial }] } } });
    await site.release(claim);
    const released = await site.reaches(machine, "Available");
    expect(summaryOf(released)).toEqual(["Wiped Zero", "Kept Selected"]);
    expect(await machine.disks[0].isAllZeros()).toBe(true);

    // A wipe with no holder does not forget whose data it is.
    expect(recordsOf(await wipeAgain(machine, {})).kept).toEqual({ namespace: owner });
    const stranger = await site.claimMachine(machine, { namespace: other });
    await site.claimReaches(stranger, "Pending", "ServerNotAvailable");
    const again = await site.claimMachine(machine, { namespace: owner });
    await site.runs(machine, again);
    await untouched();

    await site.edit(machine, { spec: { wipePolicy: null } });
    await site.release(again);
    await site.runs(machine, stranger);
    expect(await machine.disks[1].isAllZeros()).toBe(true);
    expect(recordsOf(await site.server(machine)).kept).toBeUndefined();
  });

  test.concurrent("a class's kept disk does not make a clean server look dirty", async () => {
    const options = await createClass({ keep: [{ type: "HDD" }, { productName: "not in this machine" }] });
    const machine = await site.discovered({ ...options, disks: [{}, { type: "hdd" }] });
    const untouched = await watch(machine.disks[1]);
    await site.accept(machine);
    expect(summaryOf(await site.reaches(machine, "Available"))).toEqual(["Wiped Zero", "Kept Selected"]);
    await looksAgain(machine);
    await untouched();
  });

  test.concurrent.each([
    [{}, "at least 1 properties"],
    [{ minSizeGiB: 10, maxSizeGiB: 1 }, "no disk would match"],
  ])("the entry %j is refused at apply", async (entry, why) => {
    const draft = { metadata: { name: "mistaken" }, spec: { wipePolicy: { keep: [entry] } } };
    await expect(site.kube.create(serverClasses, draft)).rejects.toThrow(why);
  });

  test.concurrent(
    "a Server that arrives accepted is held for the data on a disk to keep, whose owner nobody knows",
    async () => {
      const machine = await site.rack({ disks: [{}, { type: "hdd" }] });
      await machine.disks[1].fillWithRandomData();
      const untouched = await watch(machine.disks[1]);
      const spec = { accepted: true, wipePolicy: { keep: [{ type: "HDD" }] } };
      await site.kube.create(servers, { metadata: { name: machine.uuid }, spec });
      machine.powerOn();
      await site.reaches(machine, "Held", "DataFound");
      await site.requestWipe(machine);
      const server = await site.reaches(machine, "Available");
      expect([server.status.lastWipe.cause, ...summaryOf(server)]).toEqual([
        "Requested",
        "Wiped Zero",
        "Kept Selected",
      ]);
      await untouched();
    },
  );

  test.concurrent("an entry that matches no disk stops the wipe before any write", async () => {
    const [serial, wwid] = [unique("DATA"), unique("naa")];
    const machine = await site.discovered({ disks: [{}, { serial, wwid }, { serial: "", wwid }] });
    const [allUntouched, dataUntouched] = [await watch(...machine.disks), await watch(...machine.disks.slice(1))];
    await acceptWith(machine, { keep: [{ serialNumber: "DAAT" }] });
    expect(messageOf(await site.reaches(machine, "Quarantined"))).toMatch(
      /^The wipe cannot begin: spec.wipePolicy.keep\[0\], {"serialNumber":"DAAT"}, matches no disk\./,
    );
    await allUntouched();

    // The second path shows no serial, and is kept all the same.
    const mended = await wipeAgain(machine, { keep: [{ serialNumber: serial }] });
    expect(summaryOf(mended)).toEqual(["Wiped Zero", "Kept Selected", "Kept Selected"]);
    await dataUntouched();
  });

  test.concurrent(
    "an attempt stops when a disk that it is writing becomes one to keep, and for no other change",
    async () => {
      const machine = await site.discovered({ disks: [{ hangsOn: "writes" }, { type: "hdd", hangsOn: "writes" }] });
      const [system, data] = machine.disks;
      const digest = await data.digest();
      const attemptOf = async () => recordsOf(await site.server(machine)).attempt;
      await acceptWith(machine, { method: "quick" });
      await eventually(() => expect(data.writes).toBe(1));
      const first = await attemptOf();

      await site.edit(machine, { spec: { wipePolicy: { keep: [{ type: "HDD" }] } } });
      await eventually(async () => expect((await attemptOf()).run).not.toBe(first.run));
      await eventually(() => expect(system.writes).toBe(2));
      const second = await attemptOf();
      expect(second.number).toBe(1);

      await site.edit(machine, { spec: { wipePolicy: { method: "secure" } } });
      const { aliveAt } = await attemptOf();
      await eventually(async () => expect((await attemptOf()).aliveAt).not.toBe(aliveAt));
      system.quirks.hangsOn = "nothing";
      const server = await site.reaches(machine, "Available");
      expect(recordsOf(server).clean.run).toBe(second.run);
      expect(summaryOf(server)).toEqual(["Wiped Quick", "Kept Selected"]);
      expect([data.writes, await data.digest()]).toEqual([1, digest]);
    },
  );

  test.concurrent("USB disks are left alone until the policy says otherwise, and virtual media even then", async () => {
    const usb = (vendor: string, model: string) => ({ usb: true, vendor, model });
    const disks = [{}, usb("Acme", "Virtual Disk Vault"), usb("SanDisk", "Ultra"), usb("AMI", "Virtual HDisk0")];
    const machine = await site.discovered({ disks });
    await machine.disks[2].write(Buffer.alloc(machine.disks[2].sizeBytes));
    const [allUntouched, mediaUntouched] = [await watch(...machine.disks.slice(1)), await watch(machine.disks[3])];
    await site.accept(machine);
    const server = await site.reaches(machine, "Available");
    expect(summaryOf(server)).toEqual(["Wiped Zero", "Kept USB", "Skipped USB", "Skipped VirtualMedia"]);
    await looksAgain(machine);
    await allUntouched();

    const again = await wipeAgain(machine, { usb: true });
    expect(summaryOf(again)).toEqual(["Wiped Zero", "Wiped Zero", "Wiped Zero", "Skipped VirtualMedia"]);
    expect(await isBlank({ disks: machine.disks.slice(0, 3) })).toBe(true);
    await mediaUntouched();
  });
});

describe("agent-api", () => {
  const disk = { deviceName: "/dev/sda", serial: "S1", sizeBytes: 1n << 30n };

  async function ordered(agent: AgentClient, wipePolicy: WipePolicy) {
    const { name, session } = await agent.register(randomUUID(), randomMac());
    await site.kube.patch(servers, name, { spec: { accepted: true, wipePolicy } });
    // Every such agent has the same disk, which makes it look moved from another machine.
    await eventually(async () => {
      const server = await site.kube.get(servers, name);
      if (recordsOf(server).wipe) return;
      await site.kube.patch(servers, name, {
        metadata: { annotations: { "ingot.dev/wipe": server.status?.wipeCode } },
      });
      throw new Error("No wipe is ordered yet.");
    });
    const { orderId } = (await agent.order(session, "wipe")).order.value;
    return { name, session, attempt: { orderId, runId: randomUUID() } };
  }

  test.concurrent.each([
    [{ method: "secure" }, "erase securely"],
    [{ keep: [{ serialNumber: "S1" }] }, "keep disks"],
  ])("gives an older agent no leave under %j, and the Server says why", async (policy, what) => {
    using agent = new AgentClient(site.stack);
    const { name, session, attempt } = await ordered(agent, policy);
    const why = `older than wipe policies and cannot ${what}`;
    expect(await refusalOf(agent.rpc.beginWipe({ attempt }, session))).toMatch(
      new RegExp(`^FailedPrecondition: .*${why}`),
    );
    await eventually(async () => expect(messageOf(await site.kube.get(servers, name))).toContain(why));
  });

  test.concurrent.each([
    ["zeroed", { case: "wiped", value: { method: 2, verifiedBytes: disk.sizeBytes } }, "but a secure wipe was ordered"],
    ["spared", { case: "spared", value: {} }, "though it was to be wiped"],
  ])("does not take a disk that was %s for one that was erased", async (_, outcome, reason) => {
    using agent = new AgentClient(site.stack);
    const { name, session, attempt } = await ordered(agent, { method: "secure" });
    const begin = (disks) => agent.rpc.beginWipe({ attempt, followsPlan: true, disks }, session);
    expect(await refusalOf(begin([{ ...disk, serial: "S2" }]))).toMatch(/^InvalidArgument: .*RefreshInventory first/);
    expect((await begin([disk])).plan).toMatchObject({ wipe: ["/dev/sda"] });

    // Too late for this attempt.
    await site.kube.patch(servers, name, { spec: { wipePolicy: { method: "quick" } } });
    expect((await agent.rpc.reportWipe({ attempt, disks: [{ ...disk, outcome }] }, session)).clean).toBe(false);
    expect(recordsOf(await site.kube.get(servers, name)).attempt.failure.summary).toContain(reason);
  });
});
