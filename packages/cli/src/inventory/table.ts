import type { Column } from "./columns.ts";

export interface Cell {
  column: Column;
  text: string;
}

export interface Row {
  /** Where the row starts, as an editor counts. In JSON and YAML, the entry's number. */
  line: number;
  cells: Cell[];
}

/** Something to say about one row. It never quotes a cell, which may be a password that has slipped a column. */
export interface Remark {
  line: number;
  message: string;
}

/** A file's rows, with the cells of the columns that are known. */
export interface Table {
  unit: "line" | "entry";
  rows: Row[];
  /** The headers of the other columns. */
  ignored: string[];
  faults: Remark[];
}

/** What is wrong with a row, as cause and remedy. */
export class BadRow extends Error {}

/** Runs `work` for one row. A BadRow is added to `faults`, so that all rows get their turn. */
export function noting<T>(faults: Remark[], line: number, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof BadRow)) throw error;
    faults.push({ line, message: error.message });
    return undefined;
  }
}
