import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { serviceNames } from "@ingot/api";

const commands = [
  [],
  ["demo"],
  ["timeline"],
  ["adopt"],
  ["migrate", "sidero"],
  ["migrate", "back"],
  ["policy", "check"],
];

async function help(root: string, program: string, args: string[]): Promise<string> {
  // An empty environment, so that no variable of this shell turns up as a default.
  const main = join(root, program, "src/main.ts");
  const { stdout } = await promisify(execFile)(process.execPath, [main, ...args, "--help"], { env: {} });
  return stdout.trimEnd();
}

const block = (text: string): string => ["```text", text, "```"].join("\n");

/** Each service's `--help`, by name. */
export async function serviceHelps(root: string): Promise<Map<string, string>> {
  const helps = serviceNames.map(async (name) => [name, await help(root, `services/${name}`, [])] as const);
  return new Map(await Promise.all(helps));
}

/** What each program says for `--help`, by file name. */
export async function flagPages(root: string, helps: Map<string, string>): Promise<Map<string, string>> {
  const flags = [...helps].map(([name, text]) => `## ${name}\n\n${block(text)}`);
  const cli = commands.map(
    async (args) => `## ${["ingot", ...args].join(" ")}\n\n${block(await help(root, "packages/cli", args))}`,
  );
  return new Map([
    ["flags.md", ["# Flags of the services", ...flags].join("\n\n")],
    ["cli.md", ["# The ingot command", ...(await Promise.all(cli))].join("\n\n")],
  ]);
}
