import type { Server } from "@ingot/api";
import { type Summary, summaryOf } from "@ingot/operations";
import { printable } from "@ingot/operations/text";
import { z } from "zod";
import type { Row } from "./table.ts";

export interface InventoryRow extends Summary {
  bmcPort: number | "";
  bmcInterface: string;
}

/** In the order of the CSV. */
export const inventoryColumns = [
  ...([
    "name",
    "serial",
    "uuid",
    "macs",
    "hostname",
    "manufacturer",
    "model",
    "bmc",
    "bmcPort",
    "bmcInterface",
  ] as const),
  ...(["phase", "phaseSince", "reason", "accepted", "cordoned", "power", "owner", "addresses"] as const),
  ...(["cores", "memoryMiB", "disks", "diskBytes", "labels"] as const),
] satisfies (keyof InventoryRow)[];

export const value = z.union([
  z.string(),
  z.number(),
  z.boolean(),
  z.array(z.string()),
  z.record(z.string(), z.string()),
]);

export function inventoryRowOf(server: Server): InventoryRow {
  const { port = "", interface: bmcInterface = "" } = server.spec.bmc ?? {};
  return { ...summaryOf(server), bmcPort: port, bmcInterface };
}

export function cellText(cell: z.infer<typeof value>): string {
  if (typeof cell !== "object") return String(cell);
  return (Array.isArray(cell) ? cell : Object.entries(cell).map((pair) => pair.join("="))).join(" ");
}

/** A spreadsheet may or may not have kept the apostrophe that guards a formula. */
const bare = (text: string): string =>
  printable(text)
    .replace(/^['\s]+/, "")
    .replace(/;'+/g, ";")
    .trimEnd();

/** Whether the row says what export would. It then needs no checking: a machine may report what no sheet may say. */
export function isAsExported({ cells }: Row, server: Server): boolean {
  const exported = inventoryRowOf(server);
  return cells.every(({ column: { field, labelKey }, text }) => {
    const isExported = !labelKey && field !== "user" && field !== "password" && field !== "bmcFingerprint";
    return text === "" || (isExported && bare(text) === bare(cellText(exported[field])));
  });
}
