import { csvOf } from "@ingot/operations/text";
import type { ServerRow } from "@ingot/proto/console";

/** Named as `ingot export` names them, so that `ingot import` reads the sheet. */
const cells: Record<string, (row: ServerRow) => string> = {
  name: (row) => row.key,
  serial: (row) => row.serial,
  uuid: (row) => row.uuid,
  macs: (row) => row.macs.join(" "),
  bmc: (row) => row.bmc,
  hostname: (row) => row.hostname,
  manufacturer: (row) => row.manufacturer,
  model: (row) => row.model,
  phase: (row) => row.phase,
  reason: (row) => row.glance?.reason ?? "",
  owner: (row) => row.owner,
  addresses: (row) => row.addresses.join(" "),
  labels: (row) =>
    Object.entries(row.labels)
      .map((pair) => pair.join("="))
      .join(" "),
};

export function saveSheet(rows: readonly ServerRow[]): void {
  const lines = rows.map((row) => Object.values(cells).map((cell) => cell(row)));
  // Without the byte order mark, Excel does not take it for UTF-8.
  const sheet = new Blob(["\ufeff", csvOf([Object.keys(cells), ...lines])], { type: "text/csv" });
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(sheet),
    download: "servers.csv",
  });
  link.click();
  URL.revokeObjectURL(link.href);
}
