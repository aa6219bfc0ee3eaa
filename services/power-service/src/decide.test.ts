import type { Server, ServerStatus } from "@ingot/api";
import { annotationsFor } from "@ingot/lifecycle";
import { expect, test } from "@jest/globals";
import { afterFailure, afterSuccess, decide, endsAction, firstSchedule, isUrgent, type Schedule } from "./decide.ts";

// Accepted with nothing known of its disks, so the rules want it on, for an inspection.
const serverWith = (status: ServerStatus) =>
  ({
    metadata: { name: "4c4c4544-0039-3010-8048-b7c04f384432", uid: "u1" },
    spec: { accepted: true, managementApi: { endpoint: "127.0.0.1:1" } },
    status,
  }) as Server;

const request = { number: 2, action: "on", purpose: "inspection/u1" } as const;
const resting: Schedule = { dueAt: 1500, unread: false, failures: 0 };
const pace = { intervalMs: 1000, servers: 1 };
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
  [
    "or not again once it has failed for good",
    { powerRequest: request, powerControl: { failed: { number: 2, reason: "", message: "" } } },
    {},
    wait,
  ],
  ["passes over one whose purpose has ended", { powerRequest: { ...request, purpose: "clean/w1" } }, {}, wait],
  ["or whose action is not the rules'", { powerRequest: { ...request, action: "off" } }, {}, wait],
  ["backs off from one that failed", { powerRequest: request }, { heldRequest: 2 }, wait],
  ["until its retry is due", { powerRequest: request }, { heldRequest: 2, dueAt: 0 }, act],
  ["without holding up the next", { powerRequest: request }, { heldRequest: 1 }, act],
])("%s", (_, status, schedule, step) => {
  expect(decide({ server: serverWith(status), binding: undefined }, { ...resting, ...schedule }, 1000)).toEqual(step);
});

test.each<[string, object, number | undefined, number, object]>([
  ["a Server with no identity is inspected first", {}, undefined, 1500, { kind: "identify" }],
  ["is not started if that told nothing", {}, 1, 1500, wait],
  ["is inspected again in the place of a poll", {}, 1, 0, { kind: "identify" }],
  ["and when its spec changes", { generation: 2 }, 1, 1500, { kind: "identify" }],
  ["but not while it is paused", { annotations: { "ingot.dev/paused": "" } }, undefined, 0, { kind: "poll" }],
])("%s", (_, metadata, inspectedGeneration, dueAt, step) => {
  const server = serverWith({ powerRequest: request });
  Object.assign(server.metadata, { name: "rack-1", generation: 1 }, metadata);
  expect(decide({ server, binding: undefined }, { ...resting, dueAt }, 1000, { inspectedGeneration })).toEqual(step);
});

test.each([
  ["an action that the BMC lacks ends at once", "action/1", "Unsupported", 0, true],
  ["as does one that the machine never follows", "action/1", "PowerUnchanged", 0, true],
  ["one that it refuses is tried again", "action/1", "CommandFailed", 1, false],
  ["until the third visit", "action/1", "CommandFailed", 2, true],
  ["one waits for a BMC that has gone away", "action/1", "Unreachable", 9, false],
  ["Ingot's own request is never given up", "wipe/w1/0", "PowerUnchanged", 9, false],
] as const)("%s", (_, purpose, reason, failures, ends) => {
  expect(endsAction({ ...request, purpose }, reason, { ...resting, heldRequest: 2, failures })).toBe(ends);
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
  expect(firstSchedule(serverWith(status), changed, pace, { now: 0, random: 0.5 })).toMatchObject(schedule);
});

test("polls drift apart, by up to a tenth of the interval", () => {
  expect([0, 1].map((random) => Math.round(afterSuccess(pace, { now: 0, random }).dueAt))).toEqual([900, 1100]);
});

test.each([
  [1000, 20],
  [10_000, 160],
])("the first polls of %d Servers are spread over %d groups", (servers, groups) => {
  const dueAt = (_: unknown, index: number) =>
    firstSchedule(
      serverWith({ power: "on" }),
      false,
      { intervalMs: 300_000, servers },
      { now: 0, random: index / servers },
    ).dueAt;
  // Both ends of the interval are among them.
  expect(new Set(Array.from({ length: servers }, dueAt)).size).toBe(groups + 1);
});

test("a wipe holds back the first reading even before the status names it", () => {
  const server = serverWith({});
  const wipe = {
    server: "u1",
    id: "w1",
    cause: "Accepted",
    allocation: "",
    since: "2026-01-01T00:00:00Z",
    restartFirst: false,
    restarts: 0,
    maxAttempts: 3,
  } as const;
  Object.assign(server.metadata, { annotations: annotationsFor({ wipe }) });
  expect(decide({ server, binding: undefined }, { ...resting, unread: true }, 1000)).toEqual(wait);
});

test.each<[string, Partial<Schedule>, number | undefined, boolean]>([
  ["a poll waits for its turn", {}, undefined, false],
  ["unless a machine needs its drive changed", { urgent: true }, undefined, true],
  ["a request does not", {}, 2, true],
  ["nor its first retries", { heldRequest: 2, failures: 2 }, 2, true],
  ["until it has failed three times", { heldRequest: 2, failures: 3 }, 2, false],
  ["which is not held against the next", { heldRequest: 1, failures: 9 }, 2, true],
])("%s", (_, schedule, number, atOnce) => {
  expect(isUrgent({ ...resting, ...schedule }, number)).toBe(atOnce);
});

test("retries double from a second to a minute", () => {
  let schedule = resting;
  const waits = Array.from({ length: 8 }, () => {
    schedule = afterFailure(schedule, { kind: "poll" }, 300_000, { now: 0, random: 0.5 });
    return schedule.dueAt / 1000;
  });
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 60, 60]);
});
