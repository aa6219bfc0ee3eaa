import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { eventually, findProgram, startProcess, tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { ingotCommand } from "../src/site/index.ts";

const root = join(import.meta.dirname, "../..");
const page = readFileSync(join(root, "docs/tutorial.md"), "utf8");
const steps = [...page.matchAll(/^\$ (.*)\n((?:(?!\$ |```).*\n)*)/gm)].map(([, command, shown]) => ({
  command,
  shown,
}));
const question = "[y/N]";

const parts = new AsyncDisposableStack();
const home = parts.use(tempDir()).path;
let exportLines: string;

beforeAll(async () => {
  const options = /^npm start -- (.*)$/m.exec(page)![1].split(" ");
  const [command, ...entry] = ingotCommand;
  const args = [...entry, "demo", "--dir", join(home, "demo"), ...options];
  const demo = parts.use(startProcess({ name: "demo", command, args }));
  await demo.ready(() => expect(demo.output()).toContain("The demo keeps running"), { timeout: 240_000 });
  exportLines = demo
    .output()
    .match(/^ {2}export .*/gm)!
    .join("\n");
  await writeFile(join(home, "ingot"), `#!/bin/sh\nexec '${ingotCommand.join("' '")}' "$@"\n`, { mode: 0o755 });
}, 300_000);

afterAll(() => parts.disposeAsync());

/** A command that asks gets a terminal, and a yes. */
async function run(command: string, asks: boolean): Promise<string> {
  const line = `${exportLines}\n${asks ? `script -qec '${command}' /dev/null` : command}`;
  const env = { PATH: `${home}:${process.env.PATH}`, HOME: home };
  const child = spawn("bash", ["-c", line], { cwd: root, env });
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    output += text;
    if (text.includes(question)) child.stdin.write("y\n");
  });
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (errors += text));
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${command} ended with ${code}:\n${output}${errors}`);
  return output;
}

/** Without what differs from run to run: names, serial numbers, addresses, times, and so the widths of columns. */
const general = (text: string): string =>
  stripVTControlCharacters(text)
    .replaceAll(/\b[\da-f]{8}-[\da-f-]{27}\b|\b[\dA-F]{10}\b/g, "ID")
    .replaceAll(/\b\d+(\.\d+){3}\b/g, "ADDRESS")
    .replaceAll(/\b\d{4}-[\d-]+ [\d:.]+|\b(\d[\d.]*(ms|s|m))+\b/g, "TIME")
    .replaceAll(/ +/g, " ")
    .replaceAll("\r", "");

function expectShown(output: string, shown: string): void {
  const lines = general(output).split("\n");
  const wanted = general(shown).split("\n");
  expect(lines).toEqual(expect.arrayContaining(wanted.filter((line) => line !== "...")));
}

test.each(steps)("$command prints what the tutorial shows", async ({ command, shown }) => {
  const check = async (): Promise<void> => expectShown(await run(command, shown.includes(question)), shown);
  // A reader takes longer over a step than Ingot does.
  await (/^ingot (servers|why|timeline)\b/.test(command) ? eventually(check) : check());
});

test("the chart takes the values that a first rack is installed with", async () => {
  const [, values] = /^helm install (.*?)^ingot /ms.exec(page)!;
  const rendered = await run(`PATH='${dirname(await findProgram("helm"))}' helm template ${values}`, false);
  for (const setting of ["198.51.100.10", "kubernetes.io/hostname: node-1", "dhcp-interfaces=eth1", "ingot-console"])
    expect(rendered).toContain(setting);
});
