import type { Server, ServerClaim } from "@ingot/api";
import { expect, test } from "@jest/globals";
import { demoLabel, type Goal, nextMove, type Standing } from "./plan.ts";

const server = (phase: string, spec: object = {}, status: object = {}, labels: object = { [demoLabel]: "m" }) =>
  ({ metadata: { name: "s", labels }, spec: { accepted: true, ...spec }, status: { phase, ...status } }) as Server;
const claim = (phase: string, metadata: object = {}) => ({ metadata, status: { phase } }) as ServerClaim;
const going = claim("Provisioned", { deletionTimestamp: "now" });
const unaccepted = { accepted: false };

function cases(goal: Goal, rows: [string, Partial<Standing>, string][]): void {
  test.each(rows)(`towards ${goal}, the demo %s`, (_, standing, kind) => {
    const blank = { server: undefined, claim: undefined, claimKey: "default/m", registered: false, claimed: false };
    expect(nextMove(goal, { ...blank, ...standing }).kind).toBe(kind);
  });
}

cases("Discovered", [
  ["waits for a first boot", {}, "wait"],
  ["accepts nothing", { server: server("Discovered", unaccepted, {}, {}) }, "done"],
  ["leaves what the user has accepted", { server: server("Available", {}, {}, {}) }, "leave"],
]);

cases("Provisioned", [
  ["waits for a first boot", {}, "wait"],
  ["accepts a new Server", { server: server("Discovered", unaccepted, {}, {}) }, "accept"],
  ["claims a free one", { server: server("Available") }, "claim"],
  ["keeps an earlier run's claim", { server: server("Provisioned"), claim: claim("Provisioned") }, "done"],
  ["lets an earlier run's release finish", { server: server("Wiping"), claim: going }, "wait"],
  ["gives up on quarantine", { server: server("Quarantined") }, "stuck"],
  ["gives up on a held machine", { server: server("Held") }, "stuck"],
  ["never accepts twice", { server: server("Discovered", unaccepted) }, "leave"],
  ["never claims twice", { server: server("Available"), claimed: true }, "leave"],
  ["respects a deleted Server", { registered: true }, "leave"],
  ["respects a cordon", { server: server("Available", { cordoned: true }) }, "leave"],
  ["respects another claim", { server: server("Provisioning", {}, { owner: "team/x" }) }, "leave"],
]);

cases("Available", [
  ["deletes its claim", { server: server("Provisioned"), claim: claim("Provisioned") }, "release"],
  ["waits for the claim to go", { server: server("Available"), claim: going }, "wait"],
  ["waits for status to catch up", { server: server("Provisioned", {}, { owner: "default/m" }) }, "wait"],
  ["is done when the server is free", { server: server("Available") }, "done"],
  ["cannot release another's claim", { server: server("Provisioned", {}, { owner: "team/x" }) }, "stuck"],
  ["gives up on quarantine", { server: server("Quarantined") }, "stuck"],
]);
