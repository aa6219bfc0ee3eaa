import type { ClaimRow } from "@ingot/proto/console";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { listFeed, useFeed } from "../api/feed.ts";
import { api } from "../api/session.ts";
import { Empty, Fed, Heading } from "../parts/frame.tsx";
import { ServerLink } from "../parts/links.tsx";
import { SearchBox, useParameter, withWords } from "../parts/search.tsx";
import { Glance, isStuck } from "../parts/standing.tsx";
import { Table } from "../parts/table.tsx";
import { Age } from "../parts/time.tsx";

const columns: Record<string, (row: ClaimRow) => ReactNode> = {
  Claim: ({ key, kind, namespace, name, pool }) => (
    <>
      <Link href={`/claims/${key}`}>
        {namespace}/{name}
      </Link>
      <p className="muted">
        {kind}
        {pool && ` of pool ${pool}`}
      </p>
    </>
  ),
  Status: ({ glance, deleting }) => (
    <>
      <Glance glance={glance} /> {deleting && <span className="tag">being released</span>}
    </>
  ),
  "Asks for": ({ wants, server, system }) => (
    <>
      {wants === `server ${server}` ? "this server" : wants}
      <p className="muted">{system}</p>
    </>
  ),
  Server: ({ server, addresses }) => (
    <>
      <ServerLink name={server} />
      <p className="muted">{addresses.join(", ")}</p>
    </>
  ),
  Age: ({ created }) => <Age time={created} />,
};

function Claims({ all }: { all: ClaimRow[] }): ReactNode {
  const [query] = useParameter("q");
  const rows = withWords(all, query, (row) => [row.key, row.wants, row.server, row.system, row.pool, ...row.addresses]);
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search by name, class or server" />
      </div>
      {rows.length > 0 ? (
        <Table
          label="Claims"
          rows={rows.sort((a, b) => Number(isStuck(b)) - Number(isStuck(a)))}
          columns={columns}
          keyOf={({ key }) => key}
        />
      ) : (
        <Empty title="No claim matches">
          <Link href="/claims">Show all claims</Link>.
        </Empty>
      )}
    </>
  );
}

export function ClaimsPage(): ReactNode {
  const [feed] = useState(() => listFeed((options) => api.watchClaims({}, options)));
  return (
    <>
      <Heading title="Claims" />
      <Fed live={useFeed(feed)}>
        {({ rows }) =>
          rows.length > 0 ? (
            <Claims all={rows} />
          ) : (
            <Empty title="No claims yet">
              A claim takes a free server and installs it. Run <code>ingot claim NAME --image IMAGE</code>, or apply a
              ServerClaim or a NodePool.
            </Empty>
          )
        }
      </Fed>
    </>
  );
}
