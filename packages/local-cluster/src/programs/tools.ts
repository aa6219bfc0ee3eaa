import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { lastLines } from "../output.ts";
import { startProcess } from "../process.ts";

/** Every executable called `name` on PATH, then in the sbin folders that an ordinary user's PATH leaves out. */
export function onPath(name: string): string[] {
  const dirs = new Set([...(process.env.PATH ?? "").split(delimiter), "/usr/local/sbin", "/usr/sbin"]);
  return [...dirs]
    .filter((dir) => isAbsolute(dir))
    .map((dir) => join(dir, name))
    .filter(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What a program prints, whatever its exit status; nothing if it does not run. */
export function printedBy(path: string, args: string[]): Promise<string> {
  return new Promise((resolve) => {
    const options = { timeout: 60_000, killSignal: "SIGKILL", env: { ...process.env, LC_ALL: "C" } } as const;
    execFile(path, args, options, (_, stdout, stderr) => resolve(stdout + stderr)).stdin?.end();
  });
}

/** Runs a package tool to its end and returns its output. Fails with the last lines of that. */
export async function runTool(
  command: string,
  args: string[],
  { cwd, env }: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  const tool = startProcess({ name: command, command, args, cwd, env: { LC_ALL: "C", ...env } });
  const { code } = await tool.exited;
  if (code !== 0) throw new Error(`${command} failed:\n${lastLines(tool.output(), 10)}`);
  return tool.output();
}

export function progress(line: string): void {
  process.stderr.write(`ingot: ${line}\n`);
}

export function messageOf(error: unknown): string {
  return Error.isError(error) ? error.message : String(error);
}
