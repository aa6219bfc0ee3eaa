import type { Server, ServerStatus } from "@ingot/api";
import { expect, test } from "@jest/globals";
import { afterFailure, afterSuccess, decide, firstSchedule, type Schedule } from "./decide.ts";

// Accepted with nothing known of its disks, so the rules want it on, for an inspection.
const serverWith = (status: ServerStatus) =>
  ({
    metadata: { name: "4c4c4544-0039-3010-8048-b7c04f384432", uid: "u1" },
    spec: { accepted: true, managementApi: { endpoint: "127.0.0.1:1" } },
    status,
  }) as Server;

const request = { number: 2, action: "on", purpose: "inspection/u1" } as const;
const resting: Schedule = { dueAt: 1500, unread: false, failures: 0 };
const wait = { kind: "wait", forMs: 500 };
const act = { kind: "request", request };

test.each<[string, ServerStatus, Partial<Schedule>, object]>([
  ["waits for the poll", {}, {}, wait],
  ["polls when it is due", {}, { dueAt: 1000 }, { kind: "poll" }],
  ["reads a new BMC at once", {}, { unread: true }, { kind: "poll" }],
  ["but not during a wipe", { phase: "Wiping" }, { unread: true }, wait],
  ["where the regular poll still happens", { phase: "Wiping" }, { unread: true, dueAt: 0 }, { kind: "poll" }],
  ["carries out a request at once", { powerRequest: request }, {}, act],
  ["and only once", { powerRequest: request, powerControl: { done: 2 } }, {}, wait],
  ["passes over one whose purpose has ended", { powerRequest: { ...request, purpose: "clean/w1" } }, {}, wait],
  ["or whose action is not the rules'", { powerRequest: { ...request, action: "off" } }, {}, wait],
  ["backs off from one that failed", { powerRequest: request }, { heldRequest: 2 }, wait],
  ["until its retry is due", { powerRequest: request }, { heldRequest: 2, dueAt: 0 }, act],
  ["without holding up the next", { powerRequest: request }, { heldRequest: 1 }, act],
])("%s", (_, status, schedule, step) => {
  expect(decide({ server: serverWith(status), binding: undefined }, { ...resting, ...schedule }, 1000)).toEqual(step);
});

test.each<[string, ServerStatus, boolean, Partial<Schedule>]>([
  ["a known BMC is polled somewhere in the first interval", { power: "on" }, false, { dueAt: 500, unread: false }],
  ["one that was never read is new", {}, false, { unread: true }],
  ["so is one that changed", { power: "on" }, true, { unread: true }],
  [
    "and one that failed",
    { power: "on", powerControl: { error: { reason: "", message: "" } } },
    false,
    { unread: true },
  ],
])("%s", (_, status, changed, schedule) => {
  expect(firstSchedule(serverWith(status), changed, 1000, { now: 0, random: 0.5 })).toMatchObject(schedule);
});

test("polls drift apart, by up to a tenth of the interval", () => {
  expect([0, 1].map((random) => Math.round(afterSuccess(1000, { now: 0, random }).dueAt))).toEqual([900, 1100]);
});

test("retries double from a second to a minute", () => {
  let schedule = resting;
  const waits = Array.from({ length: 8 }, () => {
    schedule = afterFailure(schedule, { kind: "poll" }, 300_000, { now: 0, random: 0.5 });
    return schedule.dueAt / 1000;
  });
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 60, 60]);
});
