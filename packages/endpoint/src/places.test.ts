import { expect, test } from "@jest/globals";
import { Places } from "./places.ts";

/** Each holder's first letter is its address. */
function placesOf(holders: string) {
  const places = new Places<string>();
  for (const holder of holders.split(" ")) places.add(holder, holder.charAt(0));
  return places;
}

test.each([
  ["the fullest address gives its oldest to a stranger", "b1 a1 a2", "c", "a1"],
  ["and to one that holds two fewer", "b1 a1 a2 a3", "b", "a1"],
  ["but not to one that would overtake it", "b1 a1 a2", "b", undefined],
  ["nor to itself", "a1 a2 a3", "a", undefined],
  ["an address's only place is safe", "a1 b1", "c", undefined],
])("%s", (_, holders, newcomer, yields) => {
  expect(placesOf(holders).yieldsTo(newcomer)).toBe(yields);
});

test("which address is the fullest follows departures", () => {
  const places = placesOf("a1 a2 a3 b1 b2");
  expect(["a1", "a2", "a2"].map((holder) => places.delete(holder))).toEqual([true, true, false]);
  expect([places.yieldsTo("c"), places.size]).toEqual(["b1", 3]);
});

test("a noisy address loses its own places first, but a few places are not noise", () => {
  expect([2, 3].map((tooMany) => placesOf("b1 a1 a2 a3").firstToGo(tooMany))).toEqual(["a1", "b1"]);
});

test("a search looks at a few, and the next goes on from there", () => {
  const places = placesOf(Array.from({ length: 20 }, (_, index) => `a${index}`).join(" "));
  expect([1, 2].map(() => places.find((holder) => holder === "a19"))).toEqual([undefined, "a19"]);
});
