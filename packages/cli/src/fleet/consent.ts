import type { Server } from "@ingot/api";
import type { Client } from "@ingot/kube";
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

/** Returns if the step may be taken: with true if the person was asked, which can take any time. */
export async function obtainConsent(
  kube: Client,
  { heading, lines, doubt }: Proposal,
  { yes, dryRun }: ConsentOptions,
): Promise<boolean> {
  const { isTTY } = process.stdin;
  if (lines.length === 0 || (!dryRun && (yes || (!isTTY && !doubt)))) return false;
  note([heading, ...lines.map((line) => `  ${printable(line)}`)].join("\n"));
  if (dryRun) return false;
  if (!isTTY)
    throw new Error(`Nothing was changed: ${doubt ?? ""}, and there is no terminal to ask on. Add --yes to go on.`);
  const question = `Go on${kube.context ? `, in context ${printable(kube.context)}` : ""}? [y/N] `;
  if (!/^y(es)?$/i.test(await ask(question, process.stderr))) throw new Error("Nothing was changed.");
  return true;
}

export const selectorDoubt = "a selector may match more than you expect";

export function doubtAbout(targets: readonly Target[]): string | undefined {
  if (targets.some(({ by }) => by === "selector")) return selectorDoubt;
  if (targets.some(({ by }) => by === "address")) return "an address may have passed to another machine";
  return targets.some(({ by }) => by === "hostname") ? "a hostname may have passed to another machine" : undefined;
}

/** Enough to tell the machine from its neighbours. */
export function identify(server: Server): string {
  const { name, hostname, manufacturer, model, serial } = summaryOf(server);
  const marks = [hostname, `${manufacturer} ${model}`.trim(), serial && `serial ${serial}`].filter(Boolean);
  return marks.length > 0 ? `${name} (${marks.join(", ")})` : name;
}
