import { expect, test } from "@jest/globals";
import { eventually } from "./eventually.ts";

test("returns the first result", async () => {
  let calls = 0;
  expect(await eventually(() => (++calls < 3 ? Promise.reject(new Error("not yet")) : calls))).toBe(3);
});

test("gives up with the last error", async () => {
  let calls = 0;
  const outcome = await eventually(() => Promise.reject(new Error(`try ${++calls}`)), { timeout: 30 }).catch(String);
  expect(outcome).toBe(`Error: try ${calls}`);
});
