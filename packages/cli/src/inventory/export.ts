import { servers } from "@ingot/api";
import { csvOf } from "@ingot/operations/text";
import { type KubectlOptions, withCluster } from "../cluster.ts";
import { type DataFormat, formatData } from "../output.ts";
import { cellText, inventoryColumns, inventoryRowOf } from "./inventory-row.ts";

export interface ExportOptions extends KubectlOptions {
  selector?: string;
  output: "csv" | DataFormat;
}

export async function exportInventory(options: ExportOptions): Promise<void> {
  const all = await withCluster(options, (kube) => kube.list(servers, { labelSelector: options.selector }));
  const rows = all.map(inventoryRowOf);
  if (options.output === "csv") {
    const cells = rows.map((row) => inventoryColumns.map((column) => cellText(row[column])));
    process.stdout.write(csvOf([inventoryColumns, ...cells]));
  } else {
    console.log(formatData(rows, options.output));
  }
  if (rows.length === 0) console.error(options.selector ? "No Server has these labels." : "There are no Servers.");
}
