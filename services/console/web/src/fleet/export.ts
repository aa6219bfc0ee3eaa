import { csvOf } from "@ingot/operations/text";
import type { ServerRow } from "@ingot/proto/console";

const cells: Record<string, (row: ServerRow) => string | number | boolean> = {
  Name: (row) => row.key,
  Serial: (row) => row.serial,
  UUID: (row) => row.uuid,
  MACs: (row) => row.macs.join(" "),
  BMC: (row) => row.bmc,
  Hostname: (row) => row.hostname,
  Manufacturer: (row) => row.manufacturer,
  Model: (row) => row.model,
  Phase: (row) => row.phase,
  Status: (row) => row.glance?.cause ?? "",
  Claim: (row) => row.owner,
  Addresses: (row) => row.addresses.join(" "),
  Labels: (row) =>
    Object.entries(row.labels)
      .map((pair) => pair.join("="))
      .join(" "),
};

export function saveSheet(rows: readonly ServerRow[]): void {
  const lines = rows.map((row) => Object.values(cells).map((cell) => String(cell(row))));
  // Without the byte order mark, Excel does not take it for UTF-8.
  const sheet = new Blob(["\ufeff", csvOf([Object.keys(cells), ...lines])], { type: "text/csv" });
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(sheet),
    download: "servers.csv",
  });
  link.click();
  URL.revokeObjectURL(link.href);
}
