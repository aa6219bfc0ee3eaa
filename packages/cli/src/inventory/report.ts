import { counted } from "@ingot/operations/text";
import { commandName } from "../command-name.ts";
import { formatData, isDataFormat } from "../output.ts";
import { columns, printable } from "../terminal.ts";
import { inventoryColumns } from "./inventory-row.ts";
import type { Remark, Table } from "./table.ts";
import { partsOf, type Write } from "./write.ts";

const outcomes = ["created", "updated", "unchanged"] as const;
const linesShown = 5;

const plural = (unit: Table["unit"]): string => (unit === "line" ? "lines" : "entries");

export function printIgnored({ ignored }: Table): void {
  // What export adds about a Server's state is no news.
  const unknown = ignored.filter(
    (header) => !(inventoryColumns as string[]).includes(header) || !ignored.includes("phase"),
  );
  const quoted = unknown.map((header) => `"${header.replace(/\s+/g, " ").slice(0, 60)}"`);
  if (unknown.length > 0)
    console.error(printable(`Ignoring ${counted(unknown.length, "column")}: ${quoted.join(", ")}.`));
}

export function faultReport(faults: readonly Remark[], unit: Table["unit"]): string {
  const count = new Set(faults.map(({ line }) => line)).size;
  const lines = faults
    .toSorted((a, b) => a.line - b.line)
    .map(({ line, message }) => `  ${unit} ${line}: ${printable(message)}`);
  return [`Nothing was imported, because of ${counted(count, `bad ${unit}`, `bad ${plural(unit)}`)}.`, ...lines].join(
    "\n",
  );
}

/** Each note once, with the rows that it is about. */
export function printNotes(notes: readonly Remark[], unit: Table["unit"]): void {
  for (const [message, about] of Map.groupBy(notes, (note) => note.message)) {
    const some = about.slice(0, linesShown).map(({ line }) => line);
    const more = about.length > linesShown ? ` and ${about.length - linesShown} more` : "";
    console.error(`Note on ${about.length === 1 ? unit : plural(unit)} ${some.join(", ")}${more}: ${message}`);
  }
}

export function printResults(
  writes: readonly Write[],
  unit: Table["unit"],
  { output, dryRun = false, accept }: { output: string; dryRun?: boolean; accept?: boolean },
): void {
  const results = writes.map((write) => {
    const changed = write.server ? partsOf(write) : [];
    const result: (typeof outcomes)[number] = write.server ? (changed.length > 0 ? "updated" : "unchanged") : "created";
    return { [unit]: write.line, server: write.name, result, changed, notes: write.notes, dryRun };
  });
  if (isDataFormat(output)) {
    console.log(formatData(results, output));
    return;
  }
  const rows = results.map(({ server, result, changed }, index) => [
    String(writes[index]?.line),
    server,
    `${result}${changed.length > 0 ? `: ${changed.join(", ")}` : ""}${dryRun ? " (dry run)" : ""}`,
  ]);
  if (rows.length > 0) console.log(`${columns([[unit.toUpperCase(), "SERVER", "RESULT"], ...rows]).join("\n")}\n`);
  const counts = outcomes.map((outcome) => `${results.filter(({ result }) => result === outcome).length} ${outcome}`);
  console.log(
    `${counted(rows.length, "machine")}: ${counts.join(", ")}.${dryRun ? " This was a dry run, so nothing was written." : ""}`,
  );
  if (!dryRun && !accept && results.some(({ result }) => result === "created")) {
    console.log(`The new Servers are not accepted, so Ingot only looks at them. See them with: ${commandName} servers`);
  }
}
