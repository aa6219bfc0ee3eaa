import { formatBytes } from "@ingot/operations/text";
import type { ServerRow } from "@ingot/proto/console";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { byText } from "../api/feed.ts";
import { serverPath } from "../parts/links.tsx";
import { Glance } from "../parts/standing.tsx";
import { Age } from "../parts/time.tsx";

export const phases = [
  "Discovered",
  "Wiping",
  "Available",
  "Provisioning",
  "Provisioned",
  "Released",
  "Quarantined",
  "Held",
];

interface Column {
  /** A row has two lines. */
  cell: (row: ServerRow) => [ReactNode, ReactNode];
  compare: (a: ServerRow, b: ServerRow) => number;
}

const some = (...parts: (string | false | 0)[]): string => parts.filter(Boolean).join(" · ");

export const sizeOf = ({ cores, memoryBytes, disks, diskBytes }: ServerRow): string =>
  some(cores && `${cores} cores`, memoryBytes && formatBytes(memoryBytes), disks && `${formatBytes(diskBytes)} disk`);

/** Those that people gave it. */
const ownLabels = ({ labels }: ServerRow): string[] =>
  Object.entries(labels).flatMap(([key, value]) => (key.startsWith("hardware.ingot.dev/") ? [] : `${key}=${value}`));

export const columns: Record<string, Column> = {
  Server: {
    cell: (row) => [
      <Link key="" className="mono" tabIndex={-1} href={serverPath(row.key)}>
        {row.key}
      </Link>,
      some(row.serial, row.hostname),
    ],
    compare: (a, b) => byText(a.key, b.key),
  },
  Phase: {
    cell: (row) => [
      row.phase || "New",
      <>
        <Age time={row.phaseSince} />
        {row.power && ` · ${row.power}`}
      </>,
    ],
    compare: (a, b) => phases.indexOf(a.phase) - phases.indexOf(b.phase),
  },
  Status: {
    cell: (row) => [
      <Glance key="" glance={row.glance} />,
      some(row.cordoned && "cordoned", row.owner && `claim ${row.owner}`, ...ownLabels(row)),
    ],
    compare: (a, b) => (b.glance?.standing ?? 0) - (a.glance?.standing ?? 0),
  },
  Hardware: {
    cell: (row) => [`${row.manufacturer} ${row.model}`, sizeOf(row)],
    compare: (a, b) => a.cores - b.cores || a.memoryBytes - b.memoryBytes,
  },
  Network: {
    cell: (row) => [
      <span key="" className="mono">
        {row.macs[0]}
      </span>,
      row.addresses[0],
    ],
    compare: (a, b) => byText(a.addresses[0] ?? "", b.addresses[0] ?? ""),
  },
};

/** `order` is a column's name, after a minus for the reverse. The rows come in the order of their names. */
export function sorted(rows: ServerRow[], order: string): ServerRow[] {
  const [, column] = Object.entries(columns).find(([name]) => name === order.replace(/^-/, "")) ?? [];
  const sign = order.startsWith("-") ? -1 : 1;
  return column ? rows.toSorted((a, b) => sign * column.compare(a, b)) : rows;
}
