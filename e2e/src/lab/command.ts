import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs a program to its end and gives its output. Fails with its stderr. */
export async function command(program: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
  return (await promisify(execFile)(program, args, { env: { ...process.env, ...env } })).stdout;
}
