import { describe, expect, test } from "@jest/globals";
import { deployment, manifest, testEngine } from "../testing/engine.ts";
import type { Verdict } from "../types.ts";

const engine = testEngine();
const spec = { replicas: 3, ratio: 0.5, ports: [80, null, 443], grid: [[1, 2], [3]], gone: null, text: "é\0z" };
const objects = [deployment("shop/web", spec), manifest("v1", "Service", "shop/web")];

const check = (text: string): Promise<Verdict> => engine.check({ language: "lua", text }, { objects });
const returning = (result: string): string => `function evaluate(given) return ${result} end`;
const refusing = (message: string): string => returning(`{valid = false, message = ${message}}`);
const passing = returning("{valid = true}");

describe("the result", () => {
  const noReason = "The policy refuses this, and gives no reason.";

  test.each([
    ["{valid = true, message = 'fine'}", []],
    ["{valid = true, violations = {}}", []],
    ["{valid = false, message = 'no'}", [{ message: "no" }]],
    ["{}", [{ message: noReason }]],
    ["{valid = false, violations = {}}", [{ message: noReason }]],
    ["{valid = true, violations = {{object = resources[2], message = 'a'}}}", [{ object: 1, message: "a" }]],
    [
      "{valid = false, violations = {{object = 1, message = 'a'}, nil, 'b', {object = 9, message = 'c'}}}",
      [{ object: 0, message: "a" }, { message: "b" }, { message: "c" }],
    ],
    ["{message = 'all', violations = {{object = 2}}}", [{ message: "all" }, { object: 1, message: noReason }]],
    ["{message = 'a\\n\\27[2Jb'}", [{ message: "a [2Jb" }]],
  ])("%s", async (result, violations) => {
    expect(await check(returning(result))).toEqual({ violations });
  });

  test("an index follows the list as the policy has reordered it", async () => {
    const text = `function evaluate() table.remove(resources, 1) return {violations = {{object = 1, message = "a"}}} end`;
    expect(await check(text)).toEqual({ violations: [{ object: 1, message: "a" }] });
  });
});

test.each([
  ["#resources .. tostring(given == resources)", "2true"],
  ["spec.replicas .. ' ' .. spec.ratio", "3 0.5"],
  ["table.concat(spec.ports, ',')", "80,443"],
  ["spec.grid[1][2] .. spec.grid[2][1]", "23"],
  ["type(spec.gone)", "nil"],
  ["#spec.text", "4"],
  ["6 / 2 .. ' ' .. tostring(2 ^ 10) .. ' ' .. table.concat({4 / 2})", "3 1024 2"],
  ["string.format('%d%% %s %.1f', 7 / 2, 4 / 2, 2)", "3% 2 2.0"],
  ["('abcde'):sub(1, 5 / 2) .. ('x'):rep(2.5, '-') .. ('a'):byte()", "abx-x97"],
  ["select('#', unpack({1, 2}))", "2"],
  ["loadstring('return 1 + 1')()", "2"],
  ["table.getn({1, 2}) .. table.maxn({[7] = 1})", "27"],
  ["table.foreachi({5}, function(i, v) return i + v end)", "6"],
  ["math.pow(2, 3) .. math.mod(7, 4) .. math.log10(100) .. math.ldexp(1, 3)", "8328"],
  ["table.concat({math.frexp(8)}, ' ')", "0.5 4"],
  ["string.gfind('a b', '%a')()", "a"],
  ["setfenv(function() return x end, {x = 'own'})() .. type(x)", "ownnil"],
  ["(function() setfenv(1, {x = 'level'}) return x end)()", "level"],
  ["tostring(getfenv() == _G and getfenv(print) == _G)", "true"],
  [String.raw`"a\.b\\.\x41"`, String.raw`a.b\.A`],
  ["select('#', print('x'))", "0"],
  ["select(2, load('\\27Lua', 'x', 'b'))", "attempt to load a binary chunk (mode is 't')"],
  ...["io", "os", "require", "package", "dofile", "loadfile", "debug", "string.dump", "load('return debug')()"].map(
    (name) => [`type(${name})`, "nil"],
  ),
])("%s gives %s", async (expression, message) => {
  const text = `local spec = resources[1].spec\n${refusing(expression)}`;
  expect(await check(text)).toEqual({ violations: [{ message }] });
});

test.each([
  ["runs every script, not only the last", [refusing("'a'"), "---", refusing("'b'"), "---", passing], ["a", "b"]],
  ["cuts at a row of dashes", [refusing("'a'"), "--------", passing], ["a"]],
  ["keeps scripts' globals apart", ["x = 1", passing, "---", refusing("type(x)")], ["nil"]],
  ["takes --- between helpers for a comment", ["---", "local x = 'a'", "---", refusing("x"), "---"], ["a"]],
  [
    "allows a helper that judges",
    ["no = function() return {['valid'] = false, message = 'a'} end", "---", returning("no()")],
    ["a"],
  ],
  ["takes --- in a function for a comment", ["function evaluate()", "---", "return {message = 'a'} end"], ["a"]],
  ["leaves a long string alone", ["x = [[a", "---", "# b]]", refusing("x")], ["a --- # b"]],
  ["does not run what is commented out", ["--[[", passing, "---", "]]", refusing("'a'")], ["a"]],
  ["drops # comments", ["#!/usr/bin/lua", "# it's a rule", "  #another", refusing("'a'")], ["a"]],
  ["keeps the length operator at a line's start", ["x =", "  #resources", refusing("x")], ["2"]],
  ["gives the objects to a script that declares them", ["resources = {}", refusing("#resources")], ["2"]],
  ["reads CRLF and a byte order mark", [`\ufeff${refusing("'a'")}\r`, "---\r", passing], ["a"]],
])("%s", async (_, lines, messages) => {
  expect(await check(lines.join("\n"))).toEqual({ violations: messages.map((message) => ({ message })) });
});

test("nothing outlasts a check", async () => {
  const text = `runs = (runs or 0) + 1 resources[1].kind = resources[1].kind .. runs ${refusing("resources[1].kind")}`;
  const verdict = { violations: [{ message: "Deployment1" }] };
  expect([await check(text), await check(text)]).toEqual([verdict, verdict]);
});

test.each([
  ["", 1, "is empty", true],
  ["# a\n-- b\n---\n", 1, "is empty", true],
  [`${passing}\nx\u00a0= 1`, 2, "no-break space", true],
  ["x = 1", 1, "no global function evaluate", true],
  [`local ${passing}`, 1, "no global function evaluate", true],
  [`${passing}\n---\n# note\nfunction evaluate() x = = 1 end`, 4, "not valid Lua", true],
  [`${passing}\n${passing}`, 2, "defined again", true],
  [`${passing}\n---\nfunction evalute() return {valid = false} end`, 3, "Nothing calls", true],
  [`${passing}\n---\nfunction check() local hs = {} hs["valid"] = false return hs end`, 3, "Nothing calls", true],
  [`${passing}\n---\nfunction check() return {violations = {"no"}} end`, 3, "Nothing calls", true],
  [`${passing}\n---\nfunction Evaluate() return {} end`, 3, "Nothing calls", true],
  [`${passing}\n---\nevalute = function() return {valid = false} end`, 3, "Nothing calls", true],
  [`\nos.exit(0)\n${passing}`, 2, "global 'os'", true],
  [`\n${returning("io.open('x')")}`, 2, "global 'io'", false],
  [`\n\n${returning("error({})")}`, 3, "raised an error", false],
  [`\n${returning("{message = string.format('%d', {})}")}`, 2, "bad argument", false],
  ["function evaluate() return 1 + evaluate() end", 1, "stack overflow", false],
  [returning("true"), 1, "did not return a table", false],
  [returning("{valid = 'false'}"), 1, "not a boolean", false],
  [returning("{valid = true, violations = 'x'}"), 1, "not a list", false],
  [returning("{valid = true, violations = {object = 1}}"), 1, "not a list", false],
])("%j is a fault at line %d: %s", async (text, line, words, linted) => {
  const fault = { line, message: expect.stringContaining(words) };
  expect(await check(text)).toEqual({ violations: [], fault });
  expect(await engine.lint({ language: "lua", text })).toEqual(linted ? fault : undefined);
});

test("lint does not blame a script for reading the objects as it loads", async () => {
  expect(await engine.lint({ language: "lua", text: `local first = resources[1].kind ${passing}` })).toBeUndefined();
});
