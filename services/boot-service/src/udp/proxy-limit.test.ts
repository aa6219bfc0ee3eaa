import { expect, test } from "@jest/globals";
import { proxyLimit } from "./proxy-limit.ts";

function limited() {
  const mayAnswer = proxyLimit({ knows: (mac) => mac === "listed" });
  return (times: number, asker: (index: number) => { server?: string; mac: string; source?: string }): number =>
    Array.from({ length: times }, (_, index) => asker(index)).filter(({ server, mac, source = "0.0.0.0" }) =>
      mayAnswer({ server, mac, source }, 0),
    ).length;
}

test("made-up MACs use up their own budget, and a whole hall of known machines is still answered", () => {
  const answered = limited();
  expect(answered(12_000, (index) => ({ mac: `made-up-${index}` }))).toBe(10_000);
  expect(answered(12_000, (index) => ({ server: `server-${index}`, mac: `${index}` }))).toBe(12_000);
  expect(answered(1, () => ({ mac: "listed" }))).toBe(1);
});

test("a known machine's name earns no more by coming from other addresses or MACs", () => {
  const answered = limited();
  expect(answered(150, (index) => ({ server: "a", mac: `${index}`, source: `10.0.0.${index}` }))).toBe(100);
  expect(answered(150, (index) => ({ mac: "listed", source: `10.0.0.${index}` }))).toBe(100);
});
