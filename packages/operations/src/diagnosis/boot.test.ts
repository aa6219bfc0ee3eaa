import { create } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { MachineEventSchema, Step } from "@ingot/proto";
import { expect, test } from "@jest/globals";
import { bootFaultIn, diagnoseStranger } from "./boot.ts";

const { DHCP_OFFERED, OFFER_NOT_FETCHED, BOOTING_AGENT, BOOT_REFUSED, ADDRESS_REFUSED } = Step;

test.each([
  ["was never seen", [], 0, "stuck NeverSeen"],
  ["has just had an offer", [DHCP_OFFERED], 0, "working Booting"],
  [
    "asks again after an offer that came to nothing",
    [DHCP_OFFERED, OFFER_NOT_FETCHED, DHCP_OFFERED],
    0,
    "stuck OfferNotFetched",
  ],
  ["has got further since", [OFFER_NOT_FETCHED, DHCP_OFFERED, BOOTING_AGENT], 1, "working Booting"],
  ["fell silent in the agent", [BOOTING_AGENT], 6, "stuck NeverRegistered"],
  ["was refused after an earlier boot", [BOOTING_AGENT, BOOT_REFUSED], 0, "stuck BootRefused"],
  ["got no address", [ADDRESS_REFUSED], 0, "stuck AddressRefused"],
])("a machine with no Server that %s", (_, steps, minutesSince, expected) => {
  const events = steps.map((step) => create(MachineEventSchema, { step, time: timestampFromMs(0) }));
  const { standing, reason } = diagnoseStranger(events, minutesSince * 60_000);
  expect(`${standing} ${reason}`).toBe(expected);
});

test("a boot that failed before a release is not held against the wipe", () => {
  const events = [OFFER_NOT_FETCHED, Step.RELEASED, Step.WIPE_ORDERED].map((step) =>
    create(MachineEventSchema, { step }),
  );
  expect([bootFaultIn(events.slice(0, 1)), bootFaultIn(events)]).toEqual([events[0], undefined]);
});
