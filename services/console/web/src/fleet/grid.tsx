import type { ServerRow } from "@ingot/proto/console";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, memo, type ReactNode, type RefObject, useState } from "react";
import { useLocation } from "wouter";
import { serverPath } from "../parts/links.tsx";
import { useParameter } from "../parts/search.tsx";
import { isStuck } from "../parts/standing.tsx";
import { columns } from "./columns.tsx";

interface Props {
  ref: RefObject<HTMLDivElement | null>;
  rows: ServerRow[];
  /** UIDs, so that a namesake is never chosen in another's place. */
  chosen: ReadonlySet<string>;
  choose: (rows: readonly ServerRow[], on: boolean) => void;
}

const rowHeight = 52;
const headHeight = 36;
const steps: Record<string, number> = {
  ArrowDown: 1,
  j: 1,
  ArrowUp: -1,
  k: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

const Cells = memo(function Cells({ row }: { row: ServerRow }): ReactNode {
  return Object.entries(columns).map(([name, { cell }]) => {
    const [first, second] = cell(row);
    return (
      <div role="gridcell" key={name} onMouseEnter={({ currentTarget: cell }) => (cell.title = cell.innerText)}>
        <div>{first}</div>
        <div className="muted">{second}</div>
      </div>
    );
  });
});

function Head({ rows, chosen, choose }: Omit<Props, "ref">): ReactNode {
  const [order, setOrder] = useParameter("sort");
  const directions: Record<string, "ascending" | "descending"> = {
    [order]: "ascending",
    [order.slice(1)]: "descending",
  };
  return (
    <div role="row" aria-rowindex={1} className="head" style={{ height: headHeight }}>
      <div role="columnheader">
        <label>
          <input
            type="checkbox"
            aria-label="Select all that are listed"
            checked={rows.every(({ uid }) => chosen.has(uid))}
            onChange={({ target }) => choose(rows, target.checked)}
          />
        </label>
      </div>
      {Object.keys(columns).map((name) => (
        <div role="columnheader" key={name} aria-sort={directions[name]}>
          <button onClick={() => setOrder(order === name ? `-${name}` : name)}>{name}</button>
        </div>
      ))}
    </div>
  );
}

/** Only the rows in sight are drawn. The grid keeps the focus, since a row's element goes when it scrolls away. */
export function Grid({ ref, rows, chosen, choose }: Props): ReactNode {
  const [, navigate] = useLocation();
  const [cursorUid, setCursorUid] = useState<string>();
  const cursor = Math.max(
    rows.findIndex(({ uid }) => uid === cursorUid),
    0,
  );
  const inSight = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    scrollMargin: headHeight,
    scrollPaddingStart: headHeight,
  });
  const upTo = (index: number): ServerRow[] => rows.slice(Math.min(cursor, index), Math.max(cursor, index) + 1);

  function onKeyDown(event: KeyboardEvent): void {
    const [row, step] = [rows[cursor], steps[event.key]];
    if (!row || (event.target as Element).closest(".head") || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "a") return;
      choose(rows, true);
    } else if (step) {
      const index = Math.min(Math.max(cursor + step, 0), rows.length - 1);
      if (event.shiftKey) choose(upTo(index), true);
      setCursorUid(rows[index]?.uid);
      inSight.scrollToIndex(index);
    } else if (event.key === " ") choose([row], !chosen.has(row.uid));
    else if (event.key === "Escape") choose(rows, false);
    else if (event.key === "Enter") navigate(serverPath(row.key));
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={ref}
      className="grid"
      role="grid"
      aria-label="Servers"
      aria-rowcount={rows.length + 1}
      aria-multiselectable
      aria-activedescendant={`row-${cursor}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <Head {...{ rows, chosen, choose }} />
      <div role="rowgroup" style={{ height: inSight.getTotalSize() }}>
        {inSight.getVirtualItems().map(({ index }) => {
          const row = rows[index];
          return (
            row && (
              <div
                role="row"
                key={row.uid}
                id={`row-${index}`}
                aria-rowindex={index + 2}
                aria-selected={chosen.has(row.uid)}
                className={`${index === cursor ? "cursor" : ""} ${isStuck(row) ? "stuck" : ""}`}
                style={{ height: rowHeight, transform: `translateY(${index * rowHeight}px)` }}
              >
                <div role="gridcell">
                  <label>
                    <input
                      type="checkbox"
                      tabIndex={-1}
                      aria-label={`Select ${row.key}`}
                      checked={chosen.has(row.uid)}
                      onChange={({ target, nativeEvent }) => {
                        choose((nativeEvent as MouseEvent).shiftKey ? upTo(index) : [row], target.checked);
                        setCursorUid(row.uid);
                        ref.current?.focus();
                      }}
                    />
                  </label>
                </div>
                <Cells row={row} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
