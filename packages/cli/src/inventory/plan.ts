import type { Server } from "@ingot/api";
import { type Change, changeFor, type Settings } from "./change.ts";
import { type Entry, entryOf } from "./entry.ts";
import { isAsExported } from "./inventory-row.ts";
import { duplicatesIn, serverMatcher } from "./match.ts";
import { BadRow, noting, type Remark, type Table } from "./table.ts";

export interface Plan {
  /** Of the rows that have no fault. */
  changes: Change[];
  faults: Remark[];
  notes: Remark[];
}

/** Decides what the rows mean for these Servers. It does no I/O. */
export function planImport({ rows, unit, faults }: Table, all: readonly Server[], settings: Settings): Plan {
  const plan: Plan = { changes: [], faults: [...faults], notes: [] };
  const byName = new Map(all.map((server) => [server.metadata.name, server]));
  const lines = new Map<string, number>();
  const add = (change: Change): void => {
    const other = lines.get(change.name);
    if (other !== undefined) {
      throw new BadRow(
        `It stands for Server ${change.name}, as ${unit} ${other} does. Remove one, or give each a name.`,
      );
    }
    lines.set(change.name, change.line);
    plan.changes.push(change);
  };

  const entries: Entry[] = [];
  for (const row of rows) {
    const { line, cells } = row;
    const server = byName.get(cells.find(({ column }) => column.field === "name")?.text ?? "");
    if (cells.every(({ text }) => text.trim() === "")) {
      plan.notes.push({ line, message: "Only ignored columns are filled in, so this is taken for no machine." });
    } else if (server && isAsExported(row, server)) {
      noting(plan.faults, line, () =>
        add({ line, name: server.metadata.name, server, spec: {}, labels: {}, notes: [] }),
      );
    } else {
      const read = entryOf(row);
      entries.push(read.entry);
      plan.faults.push(...read.faults.map((message) => ({ line, message })));
    }
  }
  plan.faults = plan.faults.concat(duplicatesIn(entries, unit));

  const bad = new Set(plan.faults.map(({ line }) => line));
  const serverOf = serverMatcher(all);
  for (const entry of entries.filter(({ line }) => !bad.has(line))) {
    noting(plan.faults, entry.line, () => add(changeFor(entry, serverOf(entry), settings)));
  }
  plan.changes.sort((a, b) => a.line - b.line);
  return plan;
}
