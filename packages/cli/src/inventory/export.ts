import { writeFile } from "node:fs/promises";
import { servers } from "@ingot/api";
import { csvOf } from "@ingot/operations/text";
import { type KubectlOptions, withCluster } from "../cluster.ts";
import { type DataFormat, formatData } from "../output.ts";
import { cellText, inventoryColumns, type InventoryRow, inventoryRowOf } from "./inventory-row.ts";

export interface ExportOptions extends KubectlOptions {
  selector?: string;
  output: "csv" | DataFormat;
}

/** Never over a file: that may be the delivery sheet, with the only copy of its passwords. */
async function save(file: string, text: string): Promise<void> {
  await writeFile(file, text, { flag: "wx" }).catch((cause: unknown) => {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot write ${file}: ${code === "EEXIST" ? "it exists" : message}. Name a new file.`, { cause });
  });
}

export async function exportInventory(file: string | undefined, options: ExportOptions): Promise<void> {
  const all = await withCluster(options, (kube) => kube.list(servers, { labelSelector: options.selector }));
  const rows = all.map(inventoryRowOf);
  const cellsOf = (row: InventoryRow): string[] => inventoryColumns.map((column) => cellText(row[column]));
  const { output } = options;
  const text = output === "csv" ? csvOf([inventoryColumns, ...rows.map(cellsOf)]) : `${formatData(rows, output)}\n`;
  if (file && file !== "-") await save(file, text);
  else process.stdout.write(text);
  if (rows.length === 0) console.error(options.selector ? "No Server has these labels." : "There are no Servers.");
}
