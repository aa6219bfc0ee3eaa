import type { Server, ServerBinding } from "@ingot/api";
import { annotationsFor, type Machine, type Records } from "@ingot/lifecycle";
import { expect, test } from "@jest/globals";
import { parse } from "yaml";
import { fateOf } from "./fate.ts";
import { handbackOf } from "./handback.ts";
import type { Deployment } from "./kinds.ts";
import { checkVersion } from "./survey.ts";
import { helmValues } from "./values.ts";

const now = new Date(0);
const time = now.toISOString();
const holder = { server: "uid", allocation: "a1", owner: "team/web", disks: 1, since: time, restarts: 0 };
const clean = { server: "uid", order: "w1", run: "r1", cause: "Accepted", time, disks: [] } satisfies Records["clean"];
const order = { server: "uid", id: "w1", since: time, restartFirst: true, restarts: 0, maxAttempts: 3 };
const wipe = { ...order, cause: "Released", allocation: "a1" } as const;

function machine(records: Records, status: Server["status"], owner?: string, more = {}): Machine {
  const server = { metadata: { name: "m1", uid: "uid", annotations: { ...annotationsFor(records), ...more } } };
  const binding = owner && { metadata: { uid: "a1" }, spec: { metalMachineRef: { namespace: "team", name: owner } } };
  return { server: { ...server, spec: { accepted: true }, status } as Server, binding: binding as ServerBinding };
}

test.each([
  ["a release that Ingot has ordered", machine({ holder, wipe }, { phase: "Wiping" }, "web")],
  ["Ingot's record of another owner", machine({ holder: { ...holder, allocation: "a0" } }, { phase: "Held" }, "db")],
  ["Ingot's clean mark", machine({ clean }, { phase: "Available" })],
])("a take-over leaves %s alone", (_, given) => {
  expect(fateOf(given, undefined, now).records).toEqual({});
});

test("but not what Ingot recorded before Sidero last ran", () => {
  const reassigned = machine({ holder: { ...holder, allocation: "a0" }, installed: { allocation: "a0" } }, {}, "db");
  expect(fateOf(reassigned, undefined, now).records).toMatchObject({ holder: { owner: "team/db" }, installed: null });
  expect(fateOf(machine({ clean }, {}), undefined, now).records).toMatchObject({ clean: null });
  expect(fateOf(machine({ holder, wipe }, {}), undefined, now).records).toMatchObject({ wipe: null });
});

test.each([
  ["being wiped", machine({ holder, wipe }, { phase: "Wiping" })],
  ["in doubt", machine({ clean, doubt: { id: "d1" } }, { phase: "Held" })],
  ["clean but paused", machine({ clean }, { phase: "Available" }, undefined, { "ingot.dev/paused": "" })],
  ["restored without status", machine({}, undefined)],
  ["marked clean by Sidero, and adopted since", machine({ holder }, { isClean: true })],
])("a server that is %s goes back to Sidero unaccepted", (_, given) => {
  expect(handbackOf(given, now)).toMatchObject({ accepted: false, status: { isClean: false } });
});

test("any text in one of Sidero's flags reaches the values as that text", () => {
  const pieces = ["a", " ", "#", ": ", "\n", '"', "'", "=", "{", "- ", "true", "0", "\\", "*", "é"];
  let seed = 4;
  const pick = (): string => pieces[(seed = (seed * 48_271) % 2_147_483_647) % pieces.length];
  for (let round = 0; round < 200; round++) {
    const text = Array.from({ length: 1 + (round % 6) }, pick).join("");
    const args = round % 2 ? [`--extra-agent-kernel-args=${text}`] : ["--extra-agent-kernel-args", text];
    const manager = { spec: { template: { spec: { containers: [{ args }] } } } } as Deployment;
    expect(parse(helmValues(manager))["boot-service"].flags).toEqual({ "extra-agent-kernel-args": text });
  }
});

test("a cluster that the chart would refuse is refused first", () => {
  for (const version of ["v1.9.0", "v1.30.4+k3s1"]) expect(() => checkVersion(version)).toThrow("needs 1.31 or newer");
  for (const version of ["v1.31.0", "v1.34.3-eks-1"]) expect(() => checkVersion(version)).not.toThrow();
});
