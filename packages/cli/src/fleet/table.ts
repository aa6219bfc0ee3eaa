import type { Server } from "@ingot/api";
import { type Glance, type Summary, summaryOf } from "@ingot/operations";
import { formatBytes } from "@ingot/operations/text";
import { printable } from "../terminal.ts";

export interface TableOptions {
  output: string;
  showLabels?: boolean;
}

type Column = [title: string, cell: (summary: Summary, glance: Glance) => string];

/** One machine's long text must not push every other's columns off the screen. */
const widestPadding = 40;

export function ageOf(time: string, now = Date.now()): string {
  const seconds = Math.max((now - Date.parse(time)) / 1000, 0);
  if (Number.isNaN(seconds)) return "";
  const units = [
    [86_400, "d"],
    [3600, "h"],
    [60, "m"],
  ] as const;
  const [size, unit] = units.find(([length]) => seconds >= 2 * length) ?? [1, "s"];
  return `${Math.floor(seconds / size)}${unit}`;
}

function statusOf({ cordoned }: Summary, { standing, reason }: Glance): string {
  const marks = cordoned && reason !== "Cordoned" ? `${reason},Cordoned` : reason;
  return standing === "stuck" ? `STUCK:${marks}` : marks;
}

const since: Column = ["SINCE", ({ phaseSince }) => ageOf(phaseSince)];

const usual: Column[] = [
  ["NAME", ({ name }) => name],
  ["PHASE", ({ phase }) => phase],
  ["STATUS", statusOf],
  since,
  ["POWER", ({ power }) => power],
  ["OWNER", ({ owner }) => owner],
  ["HOSTNAME", ({ hostname }) => hostname],
  ["SERIAL", ({ serial }) => serial],
];

const wide: Column[] = [
  ["MAC", ({ macs }) => macs[0] ?? ""],
  ["ADDRESS", ({ addresses }) => addresses[0] ?? ""],
  ["BMC", ({ bmc }) => bmc],
  ["CORES", ({ cores }) => (cores ? String(cores) : "")],
  ["MEMORY", ({ memoryMiB }) => (memoryMiB ? formatBytes(memoryMiB * 2 ** 20).replace(" ", "") : "")],
  ["DISKS", ({ disks }) => String(disks)],
  ["STORAGE", ({ diskBytes }) => (diskBytes ? formatBytes(diskBytes).replace(" ", "") : "")],
  ["MODEL", ({ manufacturer, model }) => `${manufacturer} ${model}`],
];

const labels: Column = [
  "LABELS",
  (summary) =>
    Object.entries(summary.labels)
      .map((pair) => pair.join("="))
      .join(","),
];

/** A table of servers whose columns only ever widen, so that rows can be added later. */
export class ServerTable {
  readonly #columns: Column[];
  readonly #widths: number[] = [];

  constructor({ output, showLabels }: TableOptions) {
    this.#columns = [...usual, ...(output === "wide" ? wide : []), ...(showLabels ? [labels] : [])];
  }

  get titles(): string[] {
    return this.#columns.map(([title]) => title);
  }

  rowOf(server: Server, glance: Glance, changes: Partial<Summary> = {}): string[] {
    const summary = { ...summaryOf(server), ...changes };
    return this.#columns.map(([, cell]) => printable(cell(summary, glance).trim()) || "<none>");
  }

  format(rows: readonly (readonly string[])[]): string {
    const widths = this.#widths;
    for (const row of rows) {
      row.forEach(
        ({ length }, index) => (widths[index] = Math.max(widths[index] ?? 0, Math.min(length, widestPadding))),
      );
    }
    const line = (row: readonly string[]): string =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join("  ")
        .trimEnd();
    return rows.map(line).join("\n");
  }
}
