import { expect, test } from "@jest/globals";
import { splitPowerWords } from "./power-words.ts";

test.each([
  ["a b off", { servers: ["a", "b"], action: "power-off" }],
  ["Reboot a", { servers: ["a"], action: "reboot" }],
  ["a", { servers: ["a"], action: "status" }],
  ["status server/off", { servers: ["server/off"], action: "status" }],
  ["status a off", expect.stringContaining("give one action, not status and off")],
  ["a on b off", expect.stringContaining("give one action")],
  ["a off b", expect.stringContaining("end with one of the actions")],
  ["a sideways", expect.stringContaining("end with one of the actions")],
])("power %s", (typed, meaning) => {
  expect(splitPowerWords(typed.split(" "), false)).toEqual(meaning);
});
