import * as cells from "./cells.ts";
import type { Field } from "./columns.ts";
import { BadRow, type Cell, type Row } from "./table.ts";

/** What a row says of one machine. It holds a password: never print it. */
export interface Entry extends Partial<Record<Exclude<Field, "macs" | "labels" | "bmc" | "bmcPort">, string>> {
  line: number;
  /** Sorted, so that moving a column changes no Server. */
  macs: string[];
  labels: Record<string, string>;
  bmc?: cells.BmcAddress;
  bmcPort?: number;
  /** Whether the sheet has a column for the BMC's address. */
  expectsBmc: boolean;
}

const textReaders = {
  name: cells.nameIn,
  uuid: cells.uuidIn,
  bmcInterface: cells.interfaceIn,
  bmcFingerprint: cells.fingerprintIn,
  serial: cells.oneLine,
  hostname: cells.oneLine,
  manufacturer: cells.oneLine,
  model: cells.oneLine,
  user: cells.oneLine,
  password: cells.oneLine,
};

function readInto(entry: Entry, cell: Cell): void {
  const { field, labelKey } = cell.column;
  const text = cells.textOf(cell);
  if (text === "") return;
  if (field === "macs") entry.macs = [...new Set([...entry.macs, ...cells.macsIn(text)])].sort();
  else if (field === "labels") Object.assign(entry.labels, Object.fromEntries(cells.labelsIn(text, labelKey)));
  else if (field === "bmc") entry.bmc = cells.addressIn(text);
  else if (field === "bmcPort") entry.bmcPort = cells.portIn(text);
  else entry[field] = textReaders[field](text);
}

/** All that can be read of the row, so that a bad one still shows up as another's duplicate, and what cannot. */
export function entryOf({ line, cells: all }: Row): { entry: Entry; faults: string[] } {
  const entry: Entry = { line, macs: [], labels: {}, expectsBmc: all.some(({ column }) => column.field === "bmc") };
  const faults: string[] = [];
  for (const cell of all) {
    try {
      readInto(entry, cell);
    } catch (error) {
      if (!(error instanceof BadRow)) throw error;
      faults.push(`"${cell.column.header}" ${error.message}`);
    }
  }
  const { bmc, bmcPort } = entry;
  if (bmc && bmcPort) {
    if (bmc.port && bmc.port !== bmcPort) faults.push("The BMC's address and its port column disagree. Keep one port.");
    bmc.port = bmcPort;
  }
  return { entry, faults };
}
