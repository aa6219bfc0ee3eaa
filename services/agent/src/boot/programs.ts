import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

const PROGRAM_TIMEOUT_MS = 5 * 60_000;

/** Runs a program without a shell. One that hangs in the kernel cannot be killed, so it is left behind. */
export async function run(program: string, args: string[]): Promise<void> {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  const [[status], complaint] = await Promise.all([
    once(child, "close", { signal: AbortSignal.timeout(PROGRAM_TIMEOUT_MS) }) as Promise<[number | null]>,
    text(child.stderr),
  ]).catch((cause: unknown) => {
    throw new Error(`${program} did not finish: ${(cause as Error).message}`, { cause });
  });
  if (status !== 0) throw new ProgramFailed(`${program} ${args.join(" ")} failed: ${complaint.trim()}`);
}

class ProgramFailed extends Error {}

/** Loads drivers by name or by a device's alias. Most devices have none, and the kernel logs a driver that fails. */
export async function modprobe(names: string[]): Promise<void> {
  await run("/sbin/modprobe", ["--all", "--quiet", "--", ...names]).catch((error: unknown) => {
    if (!(error instanceof ProgramFailed)) throw error;
  });
}

export function ip(...args: string[]): Promise<void> {
  return run("/bin/ip", args);
}
