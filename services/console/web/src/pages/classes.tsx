import { counted, formatBytes } from "@ingot/operations/text";
import type { ClassRow } from "@ingot/proto/console";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { listFeed, useFeed } from "../api/feed.ts";
import { api } from "../api/session.ts";
import { Empty, Fed, Heading } from "../parts/frame.tsx";
import { Mark } from "../parts/standing.tsx";
import { Table } from "../parts/table.tsx";

function Capacity({ row: { free, idle, inUse } }: { row: ClassRow }): ReactNode {
  if (idle + inUse === 0) return <span className="muted">No members. Accept a server that passes its tests.</span>;
  const parts: [tone: string, count: number, words: string][] = [
    ["good", free?.servers ?? 0, "free"],
    ["busy", inUse, "in use"],
    ["plain", idle - (free?.servers ?? 0), free ? "not ready" : "not in use"],
  ];
  const shown = parts.filter(([tone, count]) => count > 0 || (tone === "good" && free));
  return (
    <>
      <div className="meter">
        {shown.map(([tone, count]) => (
          <i key={tone} className={tone} style={{ flexGrow: count }} />
        ))}
      </div>
      {shown.map(([, count, words]) => `${count.toLocaleString("en")} ${words}`).join(" · ")}
    </>
  );
}

const columns: Record<string, (row: ClassRow) => ReactNode> = {
  Class: ({ key }) => <b>{key}</b>,
  "Members pass": ({ tests, fault }) => (
    <>
      {tests.length === 0 ? (
        <span className="muted">Any accepted server that is not cordoned</span>
      ) : (
        tests.map((test) => <p key={test}>{test}</p>)
      )}
      {fault && <Mark tone="bad">{fault}</Mark>}
    </>
  ),
  Servers: (row) => <Capacity row={row} />,
  "Free capacity": ({ free }) =>
    free &&
    free.servers > 0 &&
    `${counted(free.cores, "core")} · ${formatBytes(free.memoryBytes)} · ${formatBytes(free.diskBytes)} disk`,
  Waiting: ({ key, waitingClaims }) =>
    waitingClaims > 0 && (
      <Link href={`/claims?q=class+${encodeURIComponent(key)}`}>{counted(waitingClaims, "claim")}</Link>
    ),
};

export function ClassesPage(): ReactNode {
  const [feed] = useState(() => listFeed((options) => api.watchClasses({}, options)));
  return (
    <>
      <Heading title="Classes" />
      <Fed live={useFeed(feed)}>
        {({ rows }) =>
          rows.length > 0 ? (
            <Table label="Classes" rows={rows} columns={columns} keyOf={({ key }) => key} />
          ) : (
            <Empty title="No classes">
              The controller makes the class <code>any</code> when it starts. Run <code>ingot doctor</code>.
            </Empty>
          )
        }
      </Fed>
    </>
  );
}
