import { expect, test } from "@jest/globals";
import { redact, secretsIn } from "./secrecy.ts";

const secrets = secretsIn({
  database: { password: 'pa"ssword', pin: 123456, on: "yes" },
  key: "first line\n  second line",
});

test.each([
  ['got pa"ssword here', "got [hidden] here"],
  ['got "pa\\"ssword"', 'got "[hidden]"'],
  [`got ${btoa('pa"ssword')}`, "got [hidden]"],
  ["got 123456123456", "got [hidden]"],
  ["near second line", "near [hidden]"],
  ['cut at pa"ssw…', "cut at [hidden]"],
  ["database.password is yes", "database.password is yes"],
])("%s is told as %s", (message, told) => {
  expect(redact(message, secrets)).toBe(told);
});
