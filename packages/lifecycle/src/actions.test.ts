import { expect, test } from "@jest/globals";
import { advance, decideOrder, explain, recordInspection, statusOf, wantedPower, whyNotAllocatable } from "./index.ts";
import { after, changed, machine, policy, sample, sketches } from "./machine.fixture.ts";

const next = (subject, seconds = 1, id = "new", settings = {}) =>
  advance(subject, { ...policy, ...settings }, { now: after(seconds), id });
const withStatus = ({ server, binding }, status) => ({
  server: { ...server, status: { ...server.status, ...status } },
  binding,
});

function annotated({ server, binding }, annotations) {
  const metadata = { ...server.metadata, annotations: { ...server.metadata.annotations, ...annotations } };
  return { server: { ...server, metadata }, binding };
}

function ask(subject, action, { override = undefined, id = action, settings = {} } = {}) {
  const asked = annotated(subject, { "ingot.dev/action": action, ...(override && { "ingot.dev/override": override }) });
  return changed(asked, next(asked, 1, id, settings).change);
}

const codeOf = (subject) => statusOf(subject, []).overrideCode;
const force = (subject, action) => ask(subject, action, { override: codeOf(subject) });
const lastAction = (subject) => statusOf(subject, []).lastAction;

/** What the controller and power-service write as the request that stands is carried out. */
function carryOut(subject, powerControl = (number) => ({ done: number })) {
  const { powerRequest } = statusOf(subject, []);
  const answered = withStatus(subject, { powerRequest, powerControl: powerControl(powerRequest.number) });
  const step = next(answered);
  return step.kind === "change" ? changed(answered, step.change) : answered;
}

const inUse = machine(sketches.provisioned);
const noBmc = { managementApi: undefined };

test.each([
  ["an unknown word", sketches.available, "wipe", "ingot.dev/wipe"],
  ["power for an unaccepted server", sketches.discovered, "power-on", "not accepted"],
  ["the locator of an unaccepted server", sketches.discovered, "locator-on", "not accepted"],
  ["a paused server", { ...sketches.available, annotations: { "ingot.dev/paused": "" } }, "power-on", "paused"],
  ["a server with no BMC", { ...sketches.available, spec: noBmc }, "reboot", "spec.bmc"],
  ["a server that is being handed out", sketches.reserved, "power-on", "in a moment"],
  ["a server that is being restarted", sketches.released, "locator-on", "restart of the machine is under way"],
  ["switching off a server in use", sketches.provisioned, "power-off", "ingot.dev/override=o"],
  ["shutting down one that is being installed", sketches.provisioning, "shutdown", "ingot.dev/override=o"],
  ["rebooting one whose claim was lost", sketches.bindingLost, "reboot", "ingot.dev/override=o"],
  ["rebooting one that nobody has looked at", sketches.arrivedAccepted, "reboot", "ingot.dev/override=o"],
])("%s is refused, and the request removed", (_, sketch, action, why) => {
  const refused = ask(machine(sketch), action);
  expect(lastAction(refused)).toMatchObject({ name: action, state: "Refused", message: expect.stringContaining(why) });
  expect(refused.server.metadata.annotations["ingot.dev/action"]).toBeUndefined();
  expect(wantedPower(refused)).toEqual(wantedPower(machine(sketch)));
});

test("nothing is granted in observe-only mode", () => {
  expect(lastAction(ask(inUse, "locator-on", { settings: { observeOnly: true } })).state).toBe("Refused");
});

test.each([
  ["power-on", "on"],
  ["locator-on", "locate"],
  ["locator-off", "unlocate"],
  ["inspect", "inspect"],
])("%s needs no override on a server in use", (action, request) => {
  expect(wantedPower(ask(inUse, action))).toEqual({ action: request, purpose: `action/${action}`, keepOn: false });
});

test("an override works once, and not in a copy", () => {
  const override = codeOf(inUse);
  const rebooted = carryOut(ask(inUse, "reboot", { override }));
  expect(lastAction(rebooted).state).toBe("Done");
  expect(lastAction(ask(rebooted, "reboot", { override })).state).toBe("Refused");
  expect(lastAction(ask(machine({ ...sketches.provisioned, uid: "copy" }), "reboot", { override })).state).toBe(
    "Refused",
  );
});

test("a server in use that was switched off stays off, until it is asked on or released", () => {
  const off = carryOut(force(inUse, "power-off"));
  expect(wantedPower(off)).toBeUndefined();
  expect(explain(off)).toMatchObject({ phase: "Provisioned", reason: "PoweredOffByRequest" });
  expect(wantedPower(carryOut(ask(off, "power-on")))).toMatchObject({ action: "on", keepOn: true });
  expect(wantedPower(changed({ ...off, binding: undefined }, sketches.released.records))).toMatchObject({
    action: "cycle",
  });
});

test("a wipe does not time out while the machine is off by request", () => {
  const off = carryOut(ask(machine(sketches.wiping), "power-off"));
  const suspended = changed(off, next(off).change);
  expect(next(suspended, 10_000)).toEqual({ kind: "rest" });
});

test("a reboot during a wipe does not keep the clean machine on", () => {
  const rebooted = carryOut(ask(machine(sketches.wiping), "reboot"));
  expect(wantedPower(changed(rebooted, { wipe: null, clean: sample.clean }))).toMatchObject({ action: "off" });
});

test("a restart that was done is not asked for again after an action", () => {
  const restarted = carryOut(machine({ records: { holder: { ...sample.holder, restarts: 1 } }, binding: {} }));
  expect(wantedPower(restarted).action).toBe("cycle");
  const lit = carryOut(ask(restarted, "locator-on"));
  expect(wantedPower(lit).action).toBe("on");
  expect(wantedPower(carryOut(ask(lit, "locator-off"))).action).toBe("on");
});

test("a clean server that was asked on is inspected, stays on, and is free again once it is asked off", () => {
  const on = withStatus(carryOut(ask(machine(sketches.available), "power-on")), { power: "on" });
  expect(explain(on).reason).toBe("Inspecting");
  const inspected = changed(on, recordInspection(on, undefined));
  expect(wantedPower(inspected)).toBeUndefined();
  expect(whyNotAllocatable(inspected)).toContain("operator's request");

  const off = withStatus(carryOut(carryOut(ask(inspected, "power-off"))), { power: "off" });
  expect(statusOf(off, []).conditions[0].reason).toBe("Clean");
});

test.each([
  ["an unaccepted server", sketches.discovered],
  ["a clean server", sketches.available],
  ["a clean server with no BMC", { ...sketches.available, spec: noBmc }],
])("the agent inspects %s", (_, sketch) => {
  const asked = ask(machine(sketch), "inspect");
  expect(decideOrder(asked, "")).toEqual({ kind: "inspect", id: "inspect" });
  const answered = changed(asked, recordInspection(asked, undefined));
  expect(lastAction(answered).state).toBe("Done");
  expect(decideOrder(answered, "").kind).toBe("wait");
});

test("an action that is pending keeps claims away", () => {
  expect(whyNotAllocatable(ask(machine(sketches.available), "locator-on"))).toContain("action");
});

test("a shutdown that takes too long fails, but a system that stops after all is left off", () => {
  const failure = (number) => ({ failed: { number, reason: "Ignored", message: "It is still on." } });
  const failed = withStatus(carryOut(force(inUse, "shutdown"), failure), { power: "on" });
  expect(lastAction(failed)).toMatchObject({ state: "Failed", message: "It is still on." });
  expect(explain(failed).reason).toBe("Installed");
  expect(wantedPower(withStatus(failed, { power: "off" }))).toBeUndefined();
});

test("an action that nothing answers fails with the BMC's error, and does not lie in wait", () => {
  const error = { reason: "Unreachable", message: "The BMC is silent." };
  const pending = withStatus(force(inUse, "reboot"), { powerControl: { error } });
  expect(next(pending, 60)).toEqual({ kind: "wait", forMs: 1000 });
  const failed = changed(pending, next(pending, 61).change);
  expect(lastAction(failed)).toMatchObject({ state: "Failed", message: error.message });
  expect(wantedPower(failed).action).toBe("on");
});

test("a power action for a free server is not carried out on its next owner", () => {
  const pending = ask(machine(sketches.available), "power-off");
  const handedOut = { ...changed(pending, { clean: null, holder: sample.holder }), binding: inUse.binding };
  expect(wantedPower(handedOut)).toMatchObject({ action: "on", keepOn: true });
  expect(next(handedOut).outcome.message).toContain("claimed");
});

test("a server that was off by request stays off when a later request fails", () => {
  const pending = ask(carryOut(force(inUse, "power-off")), "power-on");
  expect(wantedPower(changed(pending, next(pending, 61).change))).toBeUndefined();
});

test("the BMC inspects a machine that has left the agent and is off", () => {
  const asked = ask(machine({ ...sketches.discovered, status: { power: "off" } }), "inspect");
  expect(wantedPower(asked).action).toBe("inspect");
});
