import { expect, test } from "@jest/globals";
import { advance, beginInstall, bootTarget, confirmPresence, decideBoot, decideOrder, explain } from "./index.ts";
import {
  installHeartbeat,
  isEntrustedAgent,
  type Machine,
  markBooted,
  markInstalled,
  reportInstall,
  wantedPower,
} from "./index.ts";
import { recordReplacement } from "./replacement.ts";
import { after, changed, machine, policy, sample, uid } from "./machine.fixture.ts";

const choice = { image: "linux", checksum: "sha256:aa", format: "raw" } as const;
const holder = { ...sample.holder, install: { ...choice, id: "i1", maxAttempts: 3 } };
const due = machine({ records: { holder }, binding: {} });
const ref = { order: "i1", run: "r1" };
const disk = { deviceName: "/dev/sda", serialNumber: "S1", size: 2 ** 30 };

function allowed(before: Machine, verdict: ReturnType<typeof reportInstall>): Machine {
  if (verdict.kind === "refused") throw new Error(verdict.message);
  return changed(before, verdict.change);
}

function advanced(before: Machine, seconds: number): Machine {
  const step = advance(before, policy, { now: after(seconds), id: "fresh" });
  return step.kind === "change" ? changed(before, step.change) : before;
}

const begun = allowed(due, beginInstall(due, ref, [disk], after(1)));
const written = allowed(begun, reportInstall(begun, ref, undefined, after(30)));
const powerOf = (each: Machine) => wantedPower(each)?.action;

test("a machine boots the agent until its disk is complete, and then never, even with pxeBootAlways", () => {
  expect([due, begun, written].map(bootTarget)).toEqual(["agent", "agent", "disk"]);
  const always = machine({
    records: { holder, installed: sample.installed },
    binding: {},
    spec: { pxeBootAlways: true },
  });
  expect(bootTarget(always)).toBe("disk");
  expect(beginInstall(written, { ...ref, run: "r2" }, [disk], after(31)).kind).toBe("refused");
});

test("a copy made during an install, and a stale cache, send the machine to its disk", () => {
  const copy = machine({ uid: "copy", records: { holder }, binding: {}, spec: { pxeBootAlways: true } });
  expect([bootTarget(copy), beginInstall(copy, ref, [disk], after(1)).kind]).toEqual(["disk", "refused"]);
  expect(
    decideBoot({ machine: due, serverClass: undefined, stale: true, defaultMethod: "ipxe-exit", now: after(1) }).kind,
  ).toBe("disk");
});

test("a system that never reports in is left running, and the claim says so", () => {
  expect(explain(advanced(written, 89)).reason).toBe("Starting");
  const overdue = advanced(written, 91);
  expect(explain(overdue)).toMatchObject({ ready: false, reason: "NeverReported" });
  expect([powerOf(overdue), bootTarget(overdue)]).toEqual(["on", "disk"]);
  expect(explain(changed(overdue, markBooted(overdue, "i1")!)).reason).toBe("Installed");
  expect(markBooted(overdue, "an earlier install")).toBeUndefined();
});

test("a silent agent is restarted twice, and one that begins withdraws the restart", () => {
  const once = advanced(begun, 62);
  expect([powerOf(begun), powerOf(once)]).toEqual(["on", "cycle"]);
  expect(powerOf(allowed(once, beginInstall(once, { ...ref, run: "r2" }, [disk], after(70))))).toBe("on");
  const givenUp = advanced(advanced(once, 123), 184);
  expect([explain(givenUp).reason, powerOf(givenUp)]).toEqual(["AgentOverdue", "on"]);
});

test("a later try may write over what an earlier one began, and nothing else", () => {
  const planOf = (each: Machine, on = disk) => beginInstall(each, { ...ref, run: "r2" }, [on], after(9));
  const writing = allowed(
    begun,
    installHeartbeat(begun, ref, { rebootTimeoutMs: 60_000, now: after(2), progress: "0 of 8" }),
  );
  expect(planOf(begun)).toMatchObject({ plan: { onlyIfBlank: true, wipe: [] } });
  expect(planOf(writing, { ...disk, deviceName: "/dev/sdb" })).toMatchObject({
    plan: { onlyIfBlank: false, rootDisk: "/dev/sdb" },
  });
  expect(planOf(writing, { ...disk, serialNumber: "S2" })).toMatchObject({ plan: { onlyIfBlank: true } });
});

test("a disk that may have become bootable is never restarted or written again", () => {
  const sealed = allowed(
    begun,
    installHeartbeat(begun, ref, { rebootTimeoutMs: 60_000, now: after(2), progress: "8 of 8", sealing: true }),
  );
  expect([powerOf(advanced(sealed, 99)), explain(advanced(sealed, 99)).reason]).toEqual(["on", "NeverReported"]);
  expect(markInstalled(sealed, { uid, allocation: "a1" })).toEqual({ installed: { allocation: "a1" } });
  const again = beginInstall(sealed, { ...ref, run: "r2" }, [disk], after(9));
  expect(again).not.toHaveProperty("plan");
  expect(bootTarget(allowed(sealed, again))).toBe("disk");
});

test("an install that keeps ending its agent is given up on", () => {
  const tries = ["r2", "r3", "r4"].reduce(
    (each, run) => allowed(each, beginInstall(each, { ...ref, run }, [disk], after(9))),
    begun,
  );
  expect(explain(tries).reason).toBe("AttemptsUsedUp");
});

test("leave to write does not follow the disks to another mainboard", () => {
  const next = machine({ name: "m2", uid: "uid-2", binding: {} });
  expect(bootTarget(changed(next, recordReplacement(begun, next.server, holder)))).toBe("disk");
});

test("a new disk to keep stops a try under way", () => {
  const guarded = {
    ...begun,
    server: { ...begun.server, spec: { ...begun.server.spec, wipePolicy: { keep: [{ serialNumber: "S1" }] } } },
  };
  expect(installHeartbeat(guarded, ref, { rebootTimeoutMs: 60_000, now: after(2), progress: "x" }).kind).toBe(
    "refused",
  );
  expect(decideOrder(guarded, "a1")).not.toEqual(decideOrder(begun, "a1"));
});

test("no annotation or Node marks a machine installed before its Image is written", () => {
  expect(markInstalled(begun, { uid, allocation: "a1" })).toBeUndefined();
  expect(markInstalled(written, { uid, allocation: "a1" })).toEqual({ installed: { allocation: "a1" } });
});

test("a warm server is handed out with the first agent that answers, and no other", () => {
  const reserved = machine({
    records: { clean: sample.clean, warm: { order: "w1", id: "k1", class: "any" } },
    binding: { install: choice },
  });
  expect(decideOrder(advanced(reserved, 1), "")).toEqual({ kind: "confirm", allocation: "a1" });
  expect(explain(advanced(reserved, 16)).reason).toBe("WarmAgentSilent");

  const answered = allowed(reserved, confirmPresence(reserved, "a1", "first"));
  expect(confirmPresence(answered, "a1", "second").kind).toBe("refused");
  const marked = { ...answered.binding!, spec: { ...answered.binding!.spec, handedOut: true } };
  expect(decideOrder({ ...answered, binding: marked }, "").kind).toBe("wait");
  const handedOut = advanced(answered, 1);
  expect(["first", "second", ""].map((id) => isEntrustedAgent(handedOut, id))).toEqual([true, false, false]);
  expect([decideOrder(handedOut, "a1").kind, decideOrder(handedOut, "").kind]).toEqual(["install", "reboot"]);
});
