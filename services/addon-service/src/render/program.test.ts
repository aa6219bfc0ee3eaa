import { existsSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { runProgram } from "./program.ts";

const run = (script: string, changes = {}) =>
  runProgram({
    ...{ program: process.execPath, args: ["-e", script], files: [["deep/in.txt", "given"]] },
    ...{ timeoutMs: 60_000, what: "the source", censor: (text) => text.toUpperCase(), ...changes },
  });

test("a program gets its files and none of the service's variables, and its folder goes afterwards", async () => {
  process.env.INGOT_TEST_WORD = "private";
  const printed = await run(
    'console.log(JSON.stringify([fs.readFileSync("deep/in.txt", "utf8"), process.env.INGOT_TEST_WORD, process.cwd()]))',
  );
  const [text, word, dir] = JSON.parse(printed);
  expect([text, word, existsSync(dir)]).toEqual(["given", null, false]);
});

test.each([
  ["fails", 'console.error("no such key"); process.exit(1)', {}, "NO SUCH KEY"],
  ["never ends", "setInterval(() => {}, 1000)", { timeoutMs: 100 }, "longer than 0.1 s"],
  ["prints too much", 'process.stdout.write("x".repeat(17 * 2 ** 20))', {}, "larger than 16 MiB"],
  [
    "takes too much memory",
    "globalThis.kept = Buffer.alloc(600 * 2 ** 20, 1); setInterval(() => {}, 1000)",
    {},
    "more than 512 MiB",
  ],
  ["is absent", "", { program: "no-such-program" }, "does not start (ENOENT)"],
])("one that %s is told of", async (_, script, changes, told) => {
  await expect(run(script, changes)).rejects.toThrow(told);
});
