import { expect, test } from "@jest/globals";
import { EscapeKeys } from "./escape-keys.ts";

test.each([
  ["passes every other key, Ctrl-C too", ["ls\r\x03q~."], ["ls\r\x03q~."]],
  ["leaves after sending what came before", ["exit\r\x1dq"], ["exit\r", "<leave>"]],
  ["remembers the escape from one read to the next", ["\x1d", "B", "h\x1d", "."], ["<break>", "h", "<leave>"]],
  ["sends a doubled escape once", ["\x1d\x1dq"], ["\x1d", "q"]],
  ["explains an unknown key, and sends no part of it", ["\x1d", "\x1b[A", "x"], ["<help>", "x"]],
])("%s", (_, reads, expected) => {
  const keys = new EscapeKeys();
  const actions = reads.flatMap((text) => [...keys.push(Buffer.from(text))]);
  expect(actions.map((action) => (typeof action === "string" ? `<${action}>` : action.toString()))).toEqual(expected);
});
