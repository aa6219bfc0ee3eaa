import type { Bmc } from "@ingot/bmc";
import { afterEach, expect, jest, test } from "@jest/globals";
import { PowerSwitch } from "./power-switch.ts";

afterEach(() => void jest.useRealTimers());

test.each([
  ["a power-on shares the uncached read of its boot device", "on", 0, ["read", "boot", "on"]],
  ["unless the BMC took long over that", "on", 300, ["read", "boot", "read", "on"]],
  ["a power cut never does", "off", 0, ["read", "boot", "read", "off"]],
] as const)("%s", async (_, to, bootMs, expected) => {
  jest.useFakeTimers();
  const steps: string[] = [];
  const note = (step: string) => Promise.resolve(void steps.push(step));
  const bmc = { setPower: note, power: () => Promise.resolve(to) } as Partial<Bmc> as Bmc;
  await new PowerSwitch({ bmc, lead: 1 }, new AbortController().signal).turn(to, {
    permit: () => note("read"),
    boot() {
      jest.advanceTimersByTime(bootMs);
      return note("boot");
    },
  });
  expect(steps).toEqual(expected);
});
