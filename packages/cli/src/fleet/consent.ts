import type { Server } from "@ingot/api";
import { summaryOf } from "@ingot/operations";
import { ask } from "../ask.ts";
import { printable } from "../terminal.ts";
import { note, type Target } from "./batch.ts";

export interface ConsentOptions {
  yes?: boolean;
  dryRun?: boolean;
}

interface Proposal {
  /** What will happen, to be followed by the list. */
  heading: string;
  /** One line for each object. */
  lines: string[];
  /** Why a script must say --yes to this. Undefined if naming the objects is enough. */
  doubt: string | undefined;
}

/** Returns if the step may be taken. */
export async function obtainConsent({ heading, lines, doubt }: Proposal, options: ConsentOptions): Promise<void> {
  if (options.yes || options.dryRun || lines.length === 0) return;
  const { isTTY } = process.stdin;
  if (!isTTY && !doubt) return;
  note([heading, ...lines.map((line) => `  ${printable(line)}`)].join("\n"));
  if (!isTTY)
    throw new Error(`Nothing was changed: ${doubt ?? ""}, and there is no terminal to ask on. Add --yes to go on.`);
  if (!/^y(es)?$/i.test(await ask("Go on? [y/N] ", process.stderr))) throw new Error("Nothing was changed.");
}

export const selectorDoubt = "a selector may match more than you expect";

export function doubtAbout(targets: readonly Target[]): string | undefined {
  if (targets.some(({ by }) => by === "selector")) return selectorDoubt;
  return targets.some(({ by }) => by === "hostname") ? "a hostname may have passed to another machine" : undefined;
}

/** Enough to tell the machine from its neighbours. */
export function identify(server: Server): string {
  const { name, hostname, manufacturer, model, serial } = summaryOf(server);
  const marks = [hostname, `${manufacturer} ${model}`.trim(), serial && `serial ${serial}`].filter(Boolean);
  return marks.length > 0 ? `${name} (${marks.join(", ")})` : name;
}
