import { describe, expect, test } from "@jest/globals";
import { maxViolations } from "./messages.ts";
import { deployment, manifest, openApi, testEngine } from "./testing/engine.ts";
import type { Policy } from "./types.ts";

const engine = testEngine({ memoryBytes: 16 * 2 ** 20 });
const subject = { objects: [deployment("shop/web", { replicas: 2 })] };
const lua = (body: string): Policy => ({
  language: "lua",
  text: `function evaluate() ${body} return {valid = true} end`,
});
const cel = (text: string): Policy => ({ language: "cel", text });
const pass = { violations: [] };
const cutShort = (words: string): object => ({
  violations: [],
  fault: { message: expect.stringContaining(words), transient: true },
});
const endless = lua("while true do end");

describe("time", () => {
  const hasty = testEngine({ timeoutMs: 300 });
  const digits = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";

  test.each([
    ["an endless loop", endless],
    ["one under pcall", lua("while true do pcall(function() while true do end end) end")],
    ["one in a finalizer", lua("keep = setmetatable({}, {__gc = function() while true do end end})")],
    ["a catastrophic pattern", lua("string.find(('a'):rep(99), ('a*'):rep(30) .. 'b')")],
    ["CEL's nested loops", cel(`${`${digits}.all(n, `.repeat(12)}true${")".repeat(12)}`)],
  ])("ends %s", async (_, policy) => {
    expect(await hasty.check(policy, subject)).toEqual(cutShort("within 0.3 s"));
  });

  test("a runaway holds up no other policy, and stop ends it", async () => {
    const runaways = [engine.check(endless, subject), engine.check(endless, subject)];
    expect(await engine.check(lua(""), subject)).toEqual(pass);
    await engine.stop();
    expect(await Promise.all(runaways)).toEqual([cutShort("stopped"), cutShort("stopped")]);
  });
});

describe("memory", () => {
  const hoard = "local t = {} for i = 1, 1e9 do t[i] = {i} end";

  test.each([
    ["many tables", hoard],
    ["a doubling string", "local s = 'x' while true do s = s .. s end"],
    ["tables under pcall", `pcall(function() ${hoard} end)`],
    ["one string under pcall", "pcall(string.rep, 'x', 1e8)"],
    ["tables in a coroutine", `coroutine.resume(coroutine.create(function() ${hoard} end))`],
  ])("refuses %s, and serves the next policy", async (_, body) => {
    expect(await engine.check(lua(body), subject)).toEqual(cutShort("16 MiB"));
    expect(await engine.check(lua(""), subject)).toEqual(pass);
  });

  test("garbage does not count", async () => {
    const policy = lua("collectgarbage('stop') for i = 1, 5e5 do local t = {i, i, i} end");
    expect(await engine.check(policy, subject)).toEqual(pass);
  });

  test("refuses a CEL value that keeps doubling", async () => {
    const rule = `cel.bind(a, [1], ${"cel.bind(a, a + a, ".repeat(26)}size(a) > 0${")".repeat(27)}`;
    expect(await engine.check(cel(rule), subject)).toEqual(cutShort("16 MiB"));
  });
});

test("a flood of violations is cut off, and says so", async () => {
  const policy = lua("local all = {} for i = 1, 2e4 do all[i] = 'no' end do return {violations = all} end");
  const { violations } = await engine.check(policy, subject);
  expect([violations.length, violations.at(-1)?.message]).toEqual([maxViolations, expect.stringContaining("more")]);
});

describe("a Secret's data", () => {
  const objects = [manifest("v1", "Secret", "shop/login", { stringData: { password: "hunter2" } })];
  const password = "resources[1].stringData.password";
  const withheld = expect.stringContaining("withheld");
  const schema = { properties: { stringData: { additionalProperties: { minLength: 12 } } } };

  test.each<[string, Policy, object]>([
    ["quoted", lua(`do return {message = "is " .. ${password}} end`), { violations: [{ message: "is (masked)" }] }],
    ["reversed", lua(`do return {message = ${password}:reverse()} end`), { violations: [{ message: ")deksam(" }] }],
    [
      "judged",
      lua(`if ${password} == "hunter2" then return {message = ${password}} end`),
      { violations: [{ message: withheld }] },
    ],
    [
      "raised",
      lua(`error(${password})`),
      { violations: [], fault: { line: 1, message: expect.stringMatching(/Lua: \(masked\)$/) } },
    ],
    [
      "raised only for its value",
      lua(`assert(${password} ~= "hunter2", ${password})`),
      { violations: [], fault: { message: withheld } },
    ],
    [
      "used as a key",
      cel("object[object.stringData.password] == 1"),
      { violations: [{ object: 0, message: expect.stringContaining("No such key: (masked)") }] },
    ],
    [
      "held to a schema",
      { language: "openapi", text: openApi({ "/api/v1/secrets": schema }) },
      { violations: [{ object: 0, message: "stringData.password must NOT have fewer than 12 characters" }] },
    ],
  ])("is in no message when %s", async (_, policy, verdict) => {
    expect(await engine.check(policy, { objects })).toEqual(verdict);
  });
});

const forDeployments = (schema: object): Policy => ({
  language: "openapi",
  text: openApi({ "/apis/apps/v1/deployments": schema }),
});

test.each([
  lua("x = 1 'classified' ="),
  lua("classified()"),
  cel("classified"),
  cel("object.classified"),
  cel("object.kind == 'classified'"),
  cel("object.kind.matches('(classified')"),
  forDeployments({ classified: 1 }),
  forDeployments({ $ref: "classified.yaml" }),
  forDeployments({ required: ["classified"] }),
  forDeployments({ properties: { kind: { enum: ["classified"], pattern: "classified" } } }),
])("only a policy that is not confidential is quoted: $text", async (policy) => {
  const open = await engine.check(policy, subject);
  const closed = await engine.check({ ...policy, confidential: true }, subject);
  expect(JSON.stringify(open)).toContain("classified");
  expect(JSON.stringify(closed)).not.toContain("classified");
  expect([closed.violations.length, closed.fault?.line]).toEqual([open.violations.length, open.fault?.line]);
});
