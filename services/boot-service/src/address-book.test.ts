import { expect, test } from "@jest/globals";
import { AddressBook } from "./address-book.ts";

test("an address names its machine for two minutes", () => {
  const book = new AddressBook();
  book.note("10.0.0.5", "a", 0);
  expect([book.macAt("10.0.0.5", 1), book.macAt("10.0.0.6", 1), book.macAt("10.0.0.5", 120_000)]).toEqual([
    "a",
    undefined,
    undefined,
  ]);
});

test("an address names nobody while another machine may still be using it", () => {
  const book = new AddressBook();
  book.note("10.0.0.5", "a", 0);
  book.note("10.0.0.5", "b", 60_000);
  book.note("10.0.0.5", "b", 61_000);
  expect([book.macAt("10.0.0.5", 62_000), book.macAt("10.0.0.5", 120_000)]).toEqual([undefined, "b"]);
});
