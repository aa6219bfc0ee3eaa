import { expect, test } from "@jest/globals";
import { advance, afterBootCheck, assess, recordInspection, recordsOf, statusOf, wantedPower } from "./index.ts";
import { after, changed, machine, policy, sample, sketches, uid } from "./machine.fixture.ts";

const { wipe, attempt, holder } = sample;
const next = (subject, seconds = 1) => advance(subject, policy, { now: after(seconds), id: "new" });
const step = (subject, seconds?) => changed(subject, next(subject, seconds).change);
const codeOf = (sketch) => statusOf(machine(sketch), []).wipeCode ?? "none";
const asked = (sketch, code = codeOf(sketch)) => ({ ...sketch, annotations: { "ingot.dev/wipe": code } });
const paused = { annotations: { "ingot.dev/paused": "" } };
const noBmc = { spec: { managementApi: undefined } };
const failure = { summary: "/dev/sda: I/O error", disks: [] };

test.each([
  ["acceptance of a discovered machine", sketches.justAccepted, "Accepted"],
  ["blank disks", { records: { inspection: { server: uid } } }, "FoundBlank"],
  ["a request that quotes the code", asked(sketches.bindingLost), "Requested"],
  ["a request for a quarantined machine", asked({ records: { wipe: { ...wipe, quarantine: "x" } } }), "Requested"],
])("%s is a cause to wipe, once", (_, sketch, cause) => {
  const ordered = step(machine(sketch));
  expect(recordsOf(ordered.server).wipe).toMatchObject({ id: "new", cause, restarts: 0 });
  expect(next(ordered)).toEqual({ kind: "wait", forMs: 60_000 });
});

test.each([
  ["without the code", asked(sketches.bindingLost, "true"), "status.wipeCode"],
  ["from before the last wipe", asked(sketches.available, codeOf(sketches.bindingLost)), "works once"],
  ["in a copy", asked({ ...sketches.bindingLost, uid: "uid-2" }, codeOf(sketches.bindingLost)), "status.wipeCode"],
  ["on a server in use", asked(sketches.provisioned), "allocated to team/web"],
  ["on an unaccepted server", asked(sketches.discovered), "not accepted"],
])("a request %s is refused and removed", (_, sketch, why) => {
  expect(next(machine(sketch))).toEqual({
    kind: "change",
    change: { wipeRequest: null },
    outcome: { kind: "refused", message: expect.stringContaining(why) },
  });
});

test.each([
  ["waits out the time-out", { records: { wipe } }, 59, "wait"],
  [
    "counts from the last sign of life",
    { records: { wipe, attempt: { ...attempt, aliveAt: after(50).toISOString() } } },
    100,
    "wait",
  ],
  ["restarts a silent machine", { records: { wipe } }, 60, "restarted"],
  ["cannot restart one without a BMC", { records: { wipe }, ...noBmc }, 60, "noted"],
  [
    "does not restart one for a wipe that nobody asked for",
    { records: { wipe: { ...wipe, cause: "FoundBlank" } } },
    60,
    "noted",
  ],
  ["gives up after the last restart", { records: { wipe: { ...wipe, restarts: 2 } } }, 60, "quarantined"],
  [
    "gives up when the last attempt falls silent",
    { records: { wipe, attempt: { ...attempt, number: 3 } }, ...noBmc },
    60,
    "quarantined",
  ],
  ["lets the agent retry a failure", { records: { wipe, attempt: { ...attempt, number: 2, failure } } }, 1, "wait"],
  [
    "gives up at once when the last attempt fails",
    { records: { wipe, attempt: { ...attempt, number: 3, failure } } },
    1,
    "quarantined",
  ],
])("during a wipe the controller %s", (_, sketch, seconds, expected) => {
  const result = next(machine(sketch), seconds);
  expect(result.outcome?.kind ?? result.kind).toBe(expected);
});

test("a machine that is in the agent is not restarted for its wipe, but a cycle under way is finished", () => {
  const records = { ...sketches.released.records, attempt };
  const powerRequest = { number: 4, action: "cycle", purpose: "wipe/w1/0" };
  expect(wantedPower(machine({ records, status: { powerRequest } }))).toBeUndefined();
  expect(wantedPower(machine({ records, status: { powerRequest, powerControl: { claimed: 4 } } }))?.purpose).toBe(
    "wipe/w1/0",
  );
});

test("a server is handed out only after its BMC has said, for this allocation, that it is off", () => {
  const checked = (purpose) => ({
    ...sketches.reserved,
    status: {
      ...sketches.reserved.status,
      powerRequest: { number: 2, action: "read", purpose },
      powerControl: { done: 2 },
    },
  });
  expect(next(machine(checked("allocation/a0/check")))).toEqual({ kind: "rest" });
  expect(recordsOf(step(machine(checked("allocation/a1/check")), 0).server)).toEqual({
    holder: { ...holder, usbDisks: 0 },
  });
});

test("a binding that came from elsewhere is remembered as a running system", () => {
  const adopted = step(machine({ records: { wipe }, binding: { serverUID: undefined } }));
  expect(assess(adopted).state).toBe("provisioned");
  expect(assess({ server: adopted.server, binding: undefined }).state).toBe("held");
});

test("blank disks end a doubt without a wipe, and data deepens it", () => {
  const doubted = step(machine(sketches.foundOn));
  expect(assess(doubted)).toEqual({ state: "doubted", id: "new" });

  const blank = changed(doubted, recordInspection(doubted, undefined));
  expect([next(blank), wantedPower(blank)]).toEqual([
    { kind: "rest" },
    { action: "off", purpose: "clean/new", keepOn: false },
  ]);

  const used = changed(doubted, recordInspection(doubted, "GPT on /dev/sda"));
  expect([assess(used).state, next(used), wantedPower(used)]).toEqual(["held", { kind: "rest" }, undefined]);
});

test("withdrawing acceptance voids the clean mark, and accepting again wipes unless data was found", () => {
  const reaccepted = (records) => {
    const { server } = step(machine({ records, spec: { accepted: false } }));
    return assess({ server: { ...server, spec: { accepted: true } }, binding: undefined }).state;
  };
  expect(reaccepted({ clean: sample.clean })).toBe("accepted");
  expect(reaccepted({ clean: sample.clean, doubt: { id: "d1" } })).toBe("unverified");
  expect(reaccepted({ clean: sample.clean, inspection: { server: uid, found: "GPT" } })).toBe("held");
});

test("an install is restarted only on evidence that it never booted, and not for ever", () => {
  const verdict = (booted, restarts = 0) =>
    afterBootCheck({ ...holder, restarts }, booted, policy, after(60)).change.holder;
  expect(next(machine(sketches.provisioning), 60)).toEqual({ kind: "check-boot", holder });
  expect(next(machine({ ...sketches.provisioning, bindingStatus: { config: { servedAt: "x" } } }), 60)).toEqual({
    kind: "rest",
  });
  expect(verdict({ poweredAt: after(0) })).toEqual({ ...holder, restarts: 1, since: after(60).toISOString() });
  expect(verdict({ poweredAt: after(59) })).toEqual({ ...holder, since: after(59).toISOString() });
  expect([verdict("seen"), verdict("unknown"), verdict({ poweredAt: after(0) }, 2)].map(({ boot }) => boot)).toEqual([
    "seen",
    "unknown",
    "failed",
  ]);
});

test("a config fetch withdraws a restart that has not happened yet", () => {
  const overdue = { records: { holder: { ...holder, restarts: 1 } }, binding: {} };
  expect(wantedPower(machine(overdue))?.action).toBe("cycle");
  expect(wantedPower(machine({ ...overdue, bindingStatus: { config: { servedAt: "x" } } }))?.action).toBe("on");
});

test("a restart that was needed once is not asked for again when the binding's status is lost", () => {
  const served = machine({
    records: { holder: { ...holder, restarts: 1 } },
    binding: {},
    bindingStatus: { config: { servedAt: "x" } },
  });
  const { server, binding } = step(served);
  expect(wantedPower({ server, binding: { ...binding, status: undefined } })?.action).toBe("on");
});

test("an overdue wipe that cannot be restarted says so once, until the agent is heard from", () => {
  const overdue = step(machine({ records: { wipe }, ...noBmc }), 60);
  const reasonOf = (subject) => statusOf(subject, []).conditions[0].reason;
  expect([reasonOf(overdue), next(overdue, 61)]).toEqual(["AgentOverdue", { kind: "rest" }]);
  expect(reasonOf(changed(overdue, { attempt: { ...attempt, aliveAt: after(70).toISOString() } }))).toBe("Wiping");
});

test("a pause stops the time-out, and costs no attempt", () => {
  const { server } = step(machine({ records: { wipe, attempt: { ...attempt, number: 3 } }, ...paused }));
  const { "ingot.dev/paused": _, ...annotations } = server.metadata.annotations;
  const resumed = step(
    { server: { ...server, metadata: { ...server.metadata, annotations } }, binding: undefined },
    1000,
  );
  expect([next(resumed, 1000), recordsOf(resumed.server).wipe.maxAttempts]).toEqual([
    { kind: "wait", forMs: 60_000 },
    4,
  ]);
});

test("a paused server that is found on stays in doubt", () => {
  expect(recordsOf(step(machine({ ...sketches.foundOn, ...paused })).server).doubt).toEqual({ id: "new" });
});

test("old records under a binding that was handed out lose their wipe order", () => {
  const overwritten = machine({ ...sketches.released, binding: { allocation: "a2", handedOut: true } });
  expect(assess({ server: step(overwritten).server, binding: undefined }).state).toBe("held");
});
