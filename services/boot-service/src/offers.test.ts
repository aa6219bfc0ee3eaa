import { Step } from "@ingot/proto";
import { expect, test } from "@jest/globals";
import { judge, OpenOffers } from "./offers.ts";

const offer = (mac: string, stage: "program" | "script" = "program") => ({ mac, uuid: "", stage });

test("a machine that keeps asking is due once, counted from its first offer", () => {
  const offers = new OpenOffers(100);
  for (const now of [0, 50, 99]) offers.open(offer("a"), now);
  expect([99, 100, 500].map((now) => offers.takeDue(now)?.stage)).toEqual([undefined, "program", undefined]);
});

test("iPXE's round starts the time again, once, and holds up no other machine", () => {
  const offers = new OpenOffers(100);
  offers.open(offer("a"), 0);
  offers.open(offer("b"), 10);
  for (const now of [50, 90]) offers.open(offer("a", "script"), now);
  expect([110, 149].map((now) => offers.takeDue(now)?.mac)).toEqual(["b", undefined]);
  expect(offers.takeDue(150)).toMatchObject({ mac: "a", stage: "script" });
});

test("a UUID that only iPXE sends is kept", () => {
  const offers = new OpenOffers(100);
  offers.open(offer("a"), 0);
  offers.open({ ...offer("a", "script"), uuid: "u" }, 0);
  expect(offers.takeDue(100)?.uuid).toBe("u");
});

test("there is room for only so many, and a closed one is never due", () => {
  const offers = new OpenOffers(100, 2);
  expect(["a", "b", "c", "a"].map((mac) => offers.open(offer(mac), 0))).toEqual([true, true, false, true]);
  expect(["a", "a", "c"].map((mac) => offers.close(mac))).toEqual([true, false, false]);
  expect([100, 100].map((now) => offers.takeDue(now)?.mac)).toEqual(["b", undefined]);
});

test.each([
  ["unconfirmed", []],
  ["program-not-fetched", [Step.DHCP_OFFERED, Step.PXE_ACKNOWLEDGED]],
  ["program-not-fetched", [Step.OFFER_NOT_FETCHED, Step.DHCP_OFFERED]],
  ["fetched", [Step.BOOTING_AGENT, Step.DHCP_OFFERED]],
  ["script-not-fetched", [Step.DHCP_OFFERED, Step.BOOT_FILE_SENT]],
  ["fetched", [Step.DHCP_OFFERED, Step.BOOTING_DISK]],
  ["fetched", [Step.PXE_ACKNOWLEDGED, Step.BOOT_REFUSED]],
  [undefined, [Step.DHCP_OFFERED, Step.OFFER_NOT_FETCHED]],
])("an overdue offer is %s after the steps %j", (outcome, steps) => {
  const events = steps.map((step) => ({ step }));
  expect(judge("program", events)).toBe(outcome);
});
