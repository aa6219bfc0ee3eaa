import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { serviceNames } from "@ingot/api";

async function help(root: string, program: string, args: string[]): Promise<string> {
  // An empty environment, so that no variable of this shell turns up as a default.
  const main = join(root, program, "src/main.ts");
  const { stdout } = await promisify(execFile)(process.execPath, [main, ...args, "--help"], { env: {} });
  return stdout.trimEnd();
}

const block = (text: string): string => ["```text", text, "```"].join("\n");

/** The help of this command, and of each below it that the help lists. */
async function commandSections(root: string, path: string[]): Promise<string[]> {
  const text = await help(root, "packages/cli", path);
  const names = text.split("\nCommands:\n")[1]?.match(/(?<=^ {2})(?!help )[a-z-]+/gm) ?? [];
  const below = await Promise.all(names.map((name) => commandSections(root, [...path, name])));
  return [`## ${["ingot", ...path].join(" ")}\n\n${block(text)}`, ...below.flat()];
}

/** Each service's `--help`, by name. */
export async function serviceHelps(root: string): Promise<Map<string, string>> {
  const helps = serviceNames.map(async (name) => [name, await help(root, `services/${name}`, [])] as const);
  return new Map(await Promise.all(helps));
}

/** What each program says for `--help`, by file name. */
export async function flagPages(root: string, helps: Map<string, string>): Promise<Map<string, string>> {
  const flags = [...helps].map(([name, text]) => `## ${name}\n\n${block(text)}`);
  return new Map([
    ["flags.md", ["# Flags of the services", ...flags].join("\n\n")],
    ["cli.md", ["# The ingot command", ...(await commandSections(root, []))].join("\n\n")],
  ]);
}
