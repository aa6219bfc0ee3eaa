import { expect, test } from "@jest/globals";
import { type Member, planPool } from "./pool.ts";

const none = { since: undefined, isReady: false };
const [down, old, leaving] = [{ isReady: false }, { isOutdated: true }, { isLeaving: true }];

// Members are named a, b, c, and got their servers in that order.
test.each<[string, number, Partial<Member<string>>[], number, string]>([
  ["makes what is missing, not counting those that leave", 3, [{}, leaving], 2, ""],
  ["gives up the newest", 1, [{}, {}, {}], 0, "cb"],
  [
    "gives up first what has no server, then what is not ready, then what is outdated",
    1,
    [none, old, down, {}],
    0,
    "acb",
  ],
  ["never deletes a paused claim", 0, [{ isPaused: true }, {}], 0, "b"],
  ["deletes nothing while a restored claim has not been looked at", 1, [{ isReady: undefined }, {}], 0, ""],
  ["replaces a claim that waits for the wrong class", 2, [{}, { ...none, isMisplaced: true }], 0, "b"],
  ["rolls one node", 3, [old, old, old], 0, "c"],
  ["rolls a broken node before a sound one", 2, [{ ...old, ...down }, old], 0, "a"],
  ["rolls no other while one leaves", 2, [old, leaving, {}], 0, ""],
  ["rolls no other until the successor is ready", 2, [old, down], 0, ""],
  ["rolls no sound node while a paused one is down", 2, [old, { ...old, ...down, isPaused: true }], 0, ""],
])("%s", (_, replicas, sketches, create, remove) => {
  const members = sketches.map((sketch, at) => ({
    ...{ claim: "abcd".charAt(at), since: `2030-01-0${at + 1}`, isReady: true },
    ...{ isLeaving: false, isPaused: false, isOutdated: false, isMisplaced: false, ...sketch },
  }));
  expect(planPool(replicas, members)).toEqual({ create, remove: remove.split("") });
});
