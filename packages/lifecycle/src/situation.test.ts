import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { advance, assess, decideBoot, decideOrder, statusOf, wantedPower, whyNotAllocatable } from "./index.ts";
import { after, machine, policy, sample, sketches, uid } from "./machine.fixture.ts";

const { holder, installed, wipe, clean, discovered } = sample;
const copy = { uid: "uid-2" };
const found = { server: uid, found: "GPT on /dev/sda" };
const paused = { annotations: { "ingot.dev/paused": "" } };
const damaged = (name) => ({ [`records.ingot.dev/${name}`]: "{not json" });

// Each row: the situation, the phase, what the machine boots, and what its BMC is told.
// prettier-ignore
test.each([
  ["a new machine is only looked at", sketches.discovered, "unaccepted", "Discovered", "agent", undefined],
  ["acceptance keeps a machine with data in the agent", { records: { discovered, inspection: found } }, "accepted", "Discovered", "agent", undefined],
  ["a Server from Git is started if it is off, never restarted", sketches.arrivedAccepted, "unverified", "Discovered", "agent", "on"],
  ["a Server from Git that has a system boots it", { records: { inspection: found } }, "held", "Held", "disk", undefined],
  ["a wipe after acceptance needs no restart", sketches.wiping, "wiping", "Wiping", "agent", "on"],
  ["a wipe after a release does", sketches.released, "wiping", "Wiping", "agent", "cycle"],
  ["a wiped machine is powered off before it is offered", sketches.wiped, "clean", "Wiping", "agent", "off"],
  ["a wiped machine without a BMC is offered at once", { ...sketches.wiped, spec: { managementApi: undefined } }, "clean", "Available", "agent", undefined],
  ["an available machine is left alone", sketches.available, "clean", "Available", "agent", undefined],
  ["a clean machine found on keeps its power", sketches.foundOn, "doubted", "Held", "agent", undefined],
  ["a reserved machine's power is read first", sketches.reserved, "reserved", "Provisioning", "agent", "read"],
  ["a reserved machine found on is not handed out", { ...sketches.foundOn, binding: {} }, "doubted", "Held", "agent", undefined],
  ["a handed-out machine boots its Environment", sketches.provisioning, "provisioning", "Provisioning", "environment", "on"],
  ["an installed machine boots from disk", sketches.provisioned, "provisioned", "Provisioned", "disk", "on"],
  ["pxeBootAlways boots the Environment again", { ...sketches.provisioned, spec: { pxeBootAlways: true } }, "provisioned", "Provisioned", "environment", "on"],
  ["a live machine whose binding vanished is left running", sketches.bindingLost, "held", "Held", "disk", undefined],
  ["so is one that was never marked installed", { records: { holder } }, "unverified", "Held", "agent", undefined],
  ["a live machine that is no longer accepted still boots", { ...sketches.provisioned, spec: { accepted: false } }, "unaccepted", "Held", "disk", undefined],
  ["accepting it again is no cause", { records: { holder, installed, discovered } }, "held", "Held", "disk", undefined],
  ["nothing is wiped while the binding stands", { ...sketches.released, binding: {} }, "releasing", "Wiping", "agent", undefined],
  ["a binding from elsewhere beats a wipe order", { records: { wipe }, binding: { serverUID: undefined } }, "occupied", "Held", "disk", undefined],
  ["an order from before the hand-out is void", { records: { holder, installed, wipe }, binding: {} }, "provisioned", "Provisioned", "disk", "on"],
  ["a binding that was handed out beats an old clean mark", { ...sketches.available, binding: { handedOut: true } }, "occupied", "Held", "disk", undefined],
  ["a paused machine is not switched", { ...sketches.released, ...paused }, "wiping", "Wiping", "agent", undefined],
  ["in a copy, discovery is no cause", { ...sketches.justAccepted, ...copy }, "unverified", "Discovered", "agent", "on"],
  ["in a copy, the clean mark is void", { ...sketches.available, ...copy }, "unverified", "Discovered", "agent", "on"],
  ["in a copy, a release is void", { ...sketches.released, ...copy }, "held", "Held", "disk", undefined],
  ["in a copy, a blank finding is void", { records: { inspection: { server: uid } }, ...copy }, "unverified", "Discovered", "agent", "on"],
  ["in a copy, a finding of data counts", { records: { inspection: found }, ...copy }, "held", "Held", "disk", undefined],
  ["a copy of an installed machine carries on", { ...sketches.provisioned, ...copy }, "provisioned", "Provisioned", "disk", "on"],
  ["a copy made during an install does not install again", { ...sketches.provisioning, ...copy }, "restored", "Held", "disk", undefined],
  ["a damaged holder still counts", { records: { clean }, annotations: damaged("holder") }, "unverified", "Held", "agent", undefined],
  ["a damaged wipe order does not", { ...sketches.bindingLost, annotations: damaged("wipe") }, "held", "Held", "disk", undefined],
] as const)("%s", (_, sketch, state, phase, boots, power) => {
  const subject = machine(sketch);
  expect({
    state: assess(subject).state,
    phase: statusOf(subject, []).phase,
    boots: decideBoot({ machine: subject, serverClass: undefined, stale: false, defaultMethod: "ipxe-exit" }).kind,
    power: wantedPower(subject)?.action,
  }).toEqual({ state, phase, boots, power });
});

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const oneOf = (...values) => fc.constantFrom(undefined, ...values);
const anyMachine = fc
  .record({
    uid: oneOf("uid-2"),
    spec: fc.record({ accepted: fc.boolean(), pxeBootAlways: fc.boolean() }),
    status: fc.record({ power: oneOf("on", "off"), restingSince: oneOf("w1", "d1") }),
    binding: maybe(fc.record({ allocation: fc.constantFrom("a1", "a2"), serverUID: oneOf(uid) })),
    records: fc.record(
      {
        discovered: fc.constant(discovered),
        inspection: fc.constantFrom(found, { server: uid }),
        holder: fc.constantFrom(holder, { ...holder, restarts: 1 }),
        installed: fc.constant(installed),
        wipe: fc.constantFrom(wipe, { ...wipe, allocation: "a1", restartFirst: true }),
        clean: fc.constant(clean),
        doubt: fc.constant({ id: "d1" }),
      },
      { requiredKeys: [] },
    ),
  })
  .map((sketch) => ({ sketch, subject: machine(sketch) }));

test("no mixture of records breaks a rule that protects data", async () => {
  await fc.assert(
    fc.property(anyMachine, ({ sketch, subject }) => {
      const { records, spec } = sketch;
      const original = sketch.uid === undefined;
      const power = wantedPower(subject)?.action;
      const wipes = decideOrder(subject, records.holder?.allocation ?? "").kind === "wipe";
      const step = advance(subject, policy, { now: after(1), id: "new" });
      const ordered = step.kind === "change" && step.outcome.kind === "wipe-ordered" ? step.outcome.cause : undefined;

      if (!spec.accepted) expect([power, wipes, ordered]).toEqual([undefined, false, undefined]);
      if (wipes) expect([original, records.wipe?.id]).toEqual([true, "w1"]);
      if (records.holder) {
        expect(whyNotAllocatable(subject)).toBeDefined();
        expect(ordered).not.toBe("Accepted");
        expect(power).not.toBe("off");
        expect(step.kind === "change" && "holder" in step.change).toBe(false);
      }
      if (records.holder && sketch.binding?.allocation === "a1") expect([wipes, ordered]).toEqual([false, undefined]);
      if (!original) {
        expect(whyNotAllocatable(subject)).toBeDefined();
        expect([undefined, "on"]).toContain(power);
        expect(ordered).toBeUndefined();
      }
    }),
    { seed: 2, numRuns: 3000 },
  );
});
