import { counted } from "@ingot/operations/text";
import type { ServerRow, WatchFleetResponse } from "@ingot/proto/console";
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import { Actions } from "../actions/actions.tsx";
import { type Feed, useFeed } from "../api/feed.ts";
import { Empty, Fed, Heading } from "../parts/frame.tsx";
import { SearchBox, useParameter } from "../parts/search.tsx";
import { isStuck, Mark } from "../parts/standing.tsx";
import { sorted } from "./columns.tsx";
import { Counts } from "./counts.tsx";
import { saveSheet } from "./export.ts";
import { searchFor } from "./filter.ts";
import { Grid } from "./grid.tsx";
import { Strangers } from "./strangers.tsx";

function Servers({ all }: { all: ServerRow[] }): ReactNode {
  const [[typed], [phase], [stuck], [order]] = [
    useParameter("q"),
    useParameter("phase"),
    useParameter("stuck"),
    useParameter("sort"),
  ];
  const query = useDeferredValue(typed);
  const found = useMemo(() => all.filter(searchFor(query)), [all, query]);
  const rows = useMemo(
    () =>
      sorted(
        found.filter((row) => (!phase || row.phase === phase) && (!stuck || isStuck(row))),
        order,
      ),
    [found, phase, stuck, order],
  );
  const grid = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  // What a filter hides is never acted on.
  const targets = useMemo(() => rows.filter(({ uid }) => chosen.has(uid)), [rows, chosen]);

  function choose(some: readonly ServerRow[], on: boolean): void {
    const next = new Set(targets.map(({ uid }) => uid));
    for (const { uid } of some) next[on ? "add" : "delete"](uid);
    setChosen(next);
  }

  return (
    <>
      <Counts rows={found} />
      <div className="toolbar">
        <SearchBox label="Search by serial, MAC, address or label" onDown={() => grid.current?.focus()} />
        <span className="muted" role="status">
          {counted(rows.length, "server")}
          {targets.length > 0 && `, ${targets.length.toLocaleString("en")} selected`}
        </span>
        <Actions servers={targets} />
        <button onClick={() => saveSheet(rows)}>Export CSV</button>
      </div>
      {rows.length > 0 ? (
        <>
          <Grid ref={grid} {...{ rows, chosen, choose }} />
          <p className="keys muted">
            <kbd>↑</kbd> <kbd>↓</kbd> move · <kbd>Space</kbd> selects · <kbd>Shift</kbd> extends · <kbd>Ctrl</kbd>{" "}
            <kbd>A</kbd> selects all · <kbd>Enter</kbd> opens
          </p>
        </>
      ) : (
        <Empty title="No server matches">
          Search for a part of a serial number, MAC or address, or for a label such as <code>rack=7</code>. Or{" "}
          <Link href="/">show all servers</Link>.
        </Empty>
      )}
    </>
  );
}

export function FleetPage({ feed }: { feed: Feed<WatchFleetResponse, WatchFleetResponse> }): ReactNode {
  const live = useFeed(feed);
  const stuckClaims = live.data?.stuckClaims ?? 0;
  return (
    <div className="fleet">
      <Heading title="Fleet">
        {stuckClaims > 0 && (
          <Link href="/claims">
            <Mark tone="bad">{counted(stuckClaims, "claim is", "claims are")} stuck without a server</Mark>
          </Link>
        )}
      </Heading>
      <Fed live={live}>
        {({ rows, strangers }) => (
          <>
            <Strangers strangers={strangers} />
            {rows.length > 0 ? (
              <Servers all={rows} />
            ) : (
              <Empty title="No servers yet">
                Power a machine on and let it boot from the network. It appears here by itself, and nothing on it
                changes until you accept it. With a delivery sheet, run <code>ingot import FILE</code>. If none appears,
                run <code>ingot doctor</code>.
              </Empty>
            )}
          </>
        )}
      </Fed>
    </div>
  );
}
