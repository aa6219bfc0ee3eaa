import { parse } from "yaml";
import { z } from "zod";
import { columnsOf } from "./columns.ts";
import { limits, tooManyRows } from "./input.ts";
import { cellText, value } from "./inventory-row.ts";
import type { Table } from "./table.ts";

const listing = z.array(z.record(z.string(), value));

/** Whether the text starts as the JSON or YAML of `ingot export` does. */
export function isListing(text: string): boolean {
  return /^\s*(?:\[\s*[{\]]|(?:---\n)?- name:)/.test(text);
}

function entriesIn(text: string): z.infer<typeof listing> {
  try {
    // A bare 0123 stays the text that it is.
    return listing.parse(
      /^\s*\[/.test(text) ? JSON.parse(text) : parse(text, { schema: "failsafe", logLevel: "error" }),
    );
  } catch {
    // Their messages would quote the file.
    throw new Error("This starts as JSON or YAML, but is no list of entries like those of export. Export it again.");
  }
}

export function readListing(text: string): Table {
  const entries = entriesIn(text);
  if (entries.length > limits.rows) throw tooManyRows();
  const headers = [...new Set(entries.flatMap((entry) => Object.keys(entry)))];
  if (headers.length > limits.columns)
    throw new Error(`The entries have more than ${limits.columns} keys. Remove some.`);
  const columns = columnsOf(headers);
  const rows = entries.map((entry, index) => ({
    line: index + 1,
    cells: headers.flatMap((header, at) => {
      const column = columns[at];
      return column ? { column, text: cellText(entry[header] ?? "") } : [];
    }),
  }));
  return { unit: "entry", rows, ignored: headers.filter((_, at) => !columns[at]), faults: [] };
}
