import { expect, test } from "@jest/globals";
import { randomPassword } from "./password.ts";

test("passwords differ, and meet vendors' rules", () => {
  const passwords = Array.from({ length: 500 }, randomPassword);
  expect(new Set(passwords).size).toBe(500);
  for (const password of passwords) {
    expect(password).toMatch(/^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[_-])[A-Za-z][\w-]{15}$/);
    expect(password).not.toMatch(/(.)\1|ab|ba|12|21|qw|wq/i);
  }
});
