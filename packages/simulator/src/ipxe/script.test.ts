import { expect, test } from "@jest/globals";
import { runScript } from "./script.ts";
import { Settings } from "./settings.ts";

async function run(text: string, signal = new AbortController().signal) {
  const said: string[] = [];
  const commands = { echo: (words: string[]) => (said.push(words.join("|")), 0), fail: () => 0x2a };
  const settings = new Settings({ "net0/mac": "02:00:00:00:00:01", odd: "a ${net0/mac}", loop: "x${loop}" });
  return { status: await runScript(`#!ipxe\n${text}`, { settings, commands, signal }), said };
}

test.each([
  ["stops at a line that fails", "echo a\nfail\necho b", 0x2a, ["a"]],
  ["goes on after a trailing ||", "fail ||\necho ${errno}", 0, ["0x2a"]],
  ["reads operators from left to right", "fail && echo a || echo b && echo c ; echo d", 0, ["b", "c", "d"]],
  ["needs spaces around an operator", "echo a||b c;d", 0, ["a||b|c;d"]],
  ["skips comments and joins continued lines", "# no\necho a#b \\\n c # no", 0, ["a#b|c"]],
  ["loops", "set n:int32 0\n:top\ninc n\necho ${n}\niseq ${n} 3 || goto top", 0, ["1", "2", "3"]],
  ["drops the rest of a line after goto", "goto end ; echo a\necho b\n:end echo c", 0, ["c"]],
  ["fails on a missing label", "goto nowhere\necho a", 1, []],
  ["exits with a status, past any ||", "exit 3 || echo a\necho b", 3, []],
  ["tells set from unset", "isset ${nothing} || isset ${odd} && echo a", 0, ["a"]],
  ["expands nested settings and types", "set n 0\necho ${net${n}/mac:hexhyp}", 0, ["02-00-00-00-00-01"]],
  ["expands what an expansion yields, as one word", "echo ${odd}", 0, ["a 02:00:00:00:00:01"]],
])("%s", async (_, text, status, said) => {
  expect(await run(text)).toEqual({ status, said });
});

test.each([
  ["toString ||", 'the command "toString" is unknown'],
  ["echo ${odd:base99}", 'the setting type "base99" is unknown'],
  ["echo ${loop}", "expands to itself"],
])("refuses %s", async (text, problem) => {
  await expect(run(text)).rejects.toThrow(problem);
});

test("an endless loop ends with the power", async () => {
  const power = new AbortController();
  setImmediate(() => power.abort());
  await expect(run(":top\ngoto top", power.signal)).rejects.toThrow("aborted");
});
