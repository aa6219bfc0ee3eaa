import { formatBytes } from "@ingot/operations/text";
import type { ImageRow } from "@ingot/proto/console";
import { type ReactNode, useState } from "react";
import { listFeed, useFeed } from "../api/feed.ts";
import { api } from "../api/session.ts";
import { Empty, Fed, Heading } from "../parts/frame.tsx";
import { Mark, Ready } from "../parts/standing.tsx";
import { Table } from "../parts/table.tsx";

function State({ row: { name, readiness, receivedBytes, totalBytes } }: { row: ImageRow }): ReactNode {
  if (receivedBytes === undefined) return <Ready readiness={readiness} />;
  return (
    <>
      <Mark tone="busy">
        Fetching: {formatBytes(receivedBytes)}
        {totalBytes > 0 && `, ${Math.floor((100 * receivedBytes) / totalBytes)}%`}
      </Mark>
      <progress
        aria-label={`Download of ${name}`}
        max={totalBytes || 1}
        value={totalBytes > 0 ? receivedBytes : undefined}
      />
    </>
  );
}

const name = (row: ImageRow): ReactNode => <b>{row.name}</b>;
const format = (row: ImageRow): ReactNode => row.format;
const state = (row: ImageRow): ReactNode => <State row={row} />;
const source = (row: ImageRow): ReactNode => <span className="mono muted">{row.url}</span>;
const size = (row: ImageRow): ReactNode => row.totalBytes > 0 && formatBytes(row.totalBytes);

function Files({ rows }: { rows: ImageRow[] }): ReactNode {
  const { Image: disks, Environment: kernels } = Object.groupBy(rows, ({ kind }) => kind);
  return (
    <>
      {disks ? (
        <Table
          label="Images"
          rows={disks}
          columns={{ Image: name, Format: format, Size: size, State: state, Source: source }}
        />
      ) : (
        <Empty title="No disk images yet">
          Apply an Image with the URL, checksum and format of a cloud image. Ingot fetches and checks it, and claims can
          then install it.
        </Empty>
      )}
      {kernels && (
        <>
          <h2>Environments</h2>
          <Table
            label="Environments"
            rows={kernels}
            columns={{ Environment: name, File: format, State: state, Source: source }}
          />
        </>
      )}
    </>
  );
}

export function ImagesPage(): ReactNode {
  const [feed] = useState(() => listFeed((options) => api.watchImages({}, options)));
  return (
    <>
      <Heading title="Images" />
      <Fed live={useFeed(feed)}>{({ rows }) => <Files rows={rows} />}</Fed>
    </>
  );
}
