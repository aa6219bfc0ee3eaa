import { expect, test } from "@jest/globals";
import { advance, decideBoot, decideConfig, finishInstall, markInstalled, statusOf, wantedPower } from "./index.ts";
import { after, changed, machine, policy, sample, sketches, uid, type Sketch } from "./machine.fixture.ts";
import type { Machine } from "./situation.ts";

const { provisioning, provisioned } = sketches;
const grant = { uid, allocation: "a1" };
const hour = 3600;
const codeOf = (subject: Machine) => statusOf(subject, []).reopenCode;
const step = (subject: Machine, seconds = 0) => advance(subject, policy, { now: after(seconds), id: `r${seconds}` });
const asking = (sketch: Sketch, code) => machine({ ...sketch, annotations: { "ingot.dev/reopen-config": code } });

const firstCode = codeOf(machine(provisioned));
const asked = asking(provisioned, firstCode);
const reopened = changed(asked, step(asked).change);
const records = { ...provisioned.records, reopened: step(asked).change.reopened };

function access(subject: Machine, seconds = 0, open = false) {
  const now = after(seconds);
  const ask = (credential) => decideConfig(subject, credential, { now, open }).kind;
  return {
    boots: decideBoot({ machine: subject, serverClass: undefined, stale: false, defaultMethod: "ipxe-exit", now }).kind,
    token: ask({ kind: "token", ...grant }),
    old: ask({ kind: "old-token", allocation: "a1" }),
    uuid: ask({ kind: "uuid" }),
  };
}

const closed = { boots: "disk", token: "closed", old: "closed", uuid: "needs-token" };

test("the code opens the config to the allocation's tokens, old or new, and asks nothing of the BMC", () => {
  expect(access(machine(provisioned))).toEqual(closed);
  expect(access(reopened)).toEqual({ boots: "environment", token: "open", old: "open", uuid: "needs-token" });
  expect(decideConfig(reopened, { kind: "old-token", allocation: "a0" }, { now: after(0), open: false }).kind).toBe(
    "closed",
  );
  expect(wantedPower(reopened)).toEqual(wantedPower(machine(provisioned)));
  expect(reopened.server.metadata.annotations).not.toHaveProperty(["ingot.dev/reopen-config"]);
});

test("it closes after an hour, whether or not the controller runs", () => {
  expect(step(reopened, hour - 1)).toEqual({ kind: "wait", forMs: 1000 });
  expect(access(reopened, hour)).toEqual(closed);
  const expired = changed(reopened, step(reopened, hour).change);
  expect(access(expired)).toEqual(closed);
  expect(step(expired, hour)).toEqual({ kind: "rest" });
});

test("the machine's word closes it, and a mark that may be the earlier install's does not", () => {
  expect(markInstalled(reopened, grant)).toEqual({});
  expect(access(changed(reopened, finishInstall(reopened, grant)))).toEqual(closed);
});

const used = { ...records, reopened: { ...records.reopened, until: undefined } };
const later = { holder: { ...sample.holder, allocation: "a2" }, installed: { allocation: "a2" } };

test.each<[string, Sketch]>([
  ["a second time", { ...provisioned, records: used }],
  ["on a copy", { ...provisioned, uid: "uid-2" }],
  ["for the next allocation", { records: later, binding: { allocation: "a2" } }],
  ["during an install", provisioning],
  ["once the binding is lost", sketches.bindingLost],
])("the code does nothing %s, and is removed", (_, sketch) => {
  expect(step(asking(sketch, firstCode))).toEqual({
    kind: "change",
    change: { reopenRequest: null },
    outcome: { kind: "reopen-refused", message: expect.stringContaining("was refused") },
  });
});

test.each<[string, Sketch]>([
  ["a copy", { ...provisioned, records, uid: "uid-2" }],
  ["the next allocation", { records: { ...records, ...later }, binding: { allocation: "a2" } }],
  ["an unaccepted server", { ...provisioned, records, spec: { accepted: false } }],
])("a reopening opens nothing for %s", (_, sketch) => {
  expect(access(machine(sketch))).toMatchObject({ boots: "disk", old: "closed" });
});

test("observe-only mode does not install a reopened machine", () => {
  const facts = { serverClass: undefined, stale: false, defaultMethod: "ipxe-exit", now: after(0) } as const;
  expect(decideBoot({ ...facts, machine: reopened, observeOnly: true }).kind).toBe("disk");
});

const adopted = { ...provisioned.records, holder: { ...sample.holder, tokenless: true } };
const released = { ...adopted, wipe: sketches.released.records.wipe };

test.each<[string, Sketch, boolean, string]>([
  ["opens an adopted allocation", { ...provisioned, records: adopted }, false, "open"],
  ["does not once that is released", { ...provisioned, records: released }, false, "needs-token"],
  ["does not for another binding", { records: adopted, binding: { allocation: "a2" } }, false, "needs-token"],
  ["opens any bound machine without authentication", { binding: {} }, true, "open"],
  ["but no free one", sketches.available, true, "unbound"],
  ["and no released one", { ...provisioned, records: released }, true, "unbound"],
])("a UUID %s", (_, sketch, open, kind) => {
  expect(access(machine(sketch), 0, open).uuid).toBe(kind);
});
