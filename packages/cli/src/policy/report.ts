import { printable, printableLines } from "../terminal.ts";
import type { Problem } from "./problem.ts";

/** Without an object, it is about the bundle as a whole. */
export interface Refusal {
  file?: string;
  line?: number;
  object?: { apiVersion: string; kind: string; namespace?: string; name: string };
  policy: string;
  message: string;
}

export interface Report {
  passed: boolean;
  objects: number;
  violations: Refusal[];
  errors: Problem[];
}

const placeOf = ({ file, line }: Problem): string => [file ?? "ingot", line].filter(Boolean).join(":");

function lineOf(refusal: Refusal): string {
  const { object, message, policy } = refusal;
  const name = [object?.namespace, object?.name].filter(Boolean).join("/");
  return `${object ? `${placeOf(refusal)}: ${object.kind} ${name}` : "bundle"}: ${message} (${policy})`;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function summaryOf({ objects, violations, errors }: Report): string {
  const found = violations.length > 0 ? counted(violations.length, "violation") : "no violations";
  if (errors.length > 0) return `The check is not complete: ${counted(errors.length, "error")}, ${found} so far.`;
  return `Checked ${counted(objects, "object")}: ${found}.`;
}

/** Standard output gets the violations alone, so that it can be counted and searched. */
export function printReport(report: Report, output: "text" | "json"): void {
  if (output === "json") console.log(printableLines(JSON.stringify(report, undefined, 2)));
  else for (const refusal of report.violations) console.log(printable(lineOf(refusal)));
  for (const problem of report.errors) console.error(printable(`${placeOf(problem)}: ${problem.message}`));
  if (output === "text") console.error(summaryOf(report));
}
