import { expect, test } from "@jest/globals";
import { episodesOf } from "./episodes.ts";

test.each([
  ["nothing", {}, []],
  ["a boot", { 0: "DHCP_OFFERED", 2: "REGISTERED", 7: "INSPECTED" }, [["Boot", [0, 2, 5]]]],
  [
    "the wait for a claim is no step's duration",
    { 0: "WIPED", 60: "CLAIMED", 61: "POWERED_ON" },
    [
      ["Boot", [0]],
      ["Install", [0, 1]],
    ],
  ],
  ["a wipe of hours stays whole", { 0: "WIPE_ORDERED", 9000: "WIPED" }, [["Wipe", [0, 9000]]]],
  [
    "a boot after hours starts anew",
    { 0: "CLAIMED", 9000: "DHCP_OFFERED" },
    [
      ["Install", [0]],
      ["Boot", [0]],
    ],
  ],
])("%s", (_, keys, episodes) => {
  const steps = Object.entries(keys).map(([second, key]) => ({
    key,
    time: new Date(Number(second) * 1000).toISOString(),
  }));
  expect(episodesOf(steps).map(({ title, steps }) => [title, steps.map(({ took }) => took / 1000)])).toEqual(episodes);
});

test("a loop is folded, and what is new in it stands out", () => {
  const loop = ["OFFERED", "ACKNOWLEDGED"];
  const keys = [...loop, ...loop, ...loop, "NOT_FETCHED", ...loop];
  const [{ steps }] = episodesOf(keys.map((key, second) => ({ key, time: new Date(second * 1000).toISOString() })));
  expect(steps.map(({ step, took, repeats }) => [repeats?.length ?? step.key, took / 1000])).toEqual([
    ...[
      ["OFFERED", 0],
      ["ACKNOWLEDGED", 1],
      [4, 4],
      ["NOT_FETCHED", 1],
      ["OFFERED", 1],
      ["ACKNOWLEDGED", 1],
    ],
  ]);
});
