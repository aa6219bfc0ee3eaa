import { ask } from "../ask.ts";
import type { ClusterOptions } from "../cluster.ts";
import { printableLines } from "../terminal.ts";

export interface MigrateOptions extends ClusterOptions {
  /** Ingot's. */
  namespace: string;
  backup: string;
  dryRun?: boolean;
  yes?: boolean;
}

export function say(...lines: string[]): void {
  console.log(printableLines(lines.join("\n")));
}

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

/** A heading and its lines, or nothing if there are none. */
export function section(heading: string, lines: readonly string[]): void {
  if (lines.length > 0) say(heading, ...indented(lines), "");
}

/** Whether to make the changes: false for a dry run. Fails if `who` runs, or if nobody agrees. */
export async function confirm(options: MigrateOptions, who: string, running: readonly string[]): Promise<boolean> {
  if (options.dryRun) {
    section(`${who} is running, and must be stopped first:`, running);
    say("This was a dry run. Nothing was changed.");
    return false;
  }
  refuseWhileRunning(who, running);
  if (options.yes) return true;
  if (!process.stdin.isTTY) throw new Error("Nothing was changed: there is no terminal to ask on. Add --yes to go on.");
  if ((await ask('Type "yes" to go on: ', process.stdout)) === "yes") return true;
  throw new Error("Nothing was changed.");
}

export function refuseWhileRunning(who: string, running: readonly string[]): void {
  if (running.length === 0) return;
  throw new Error([`${who} is running, so nothing was changed. Stop it first:`, ...indented(running)].join("\n"));
}
