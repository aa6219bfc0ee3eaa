import type { TimelineStep, WatchLogsResponse } from "@ingot/proto/console";
import { memo, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Feed, useFeed } from "../api/feed.ts";
import { api } from "../api/session.ts";
import { Empty, Fed } from "../parts/frame.tsx";
import { SearchBox, useParameter, withWords } from "../parts/search.tsx";
import { clockTime } from "../parts/time.tsx";

interface Log {
  lines: { number: number; step: TimelineStep }[];
  notes: string[];
}

const linesKept = 2000;

function append(before: Log | undefined, { lines }: WatchLogsResponse): Log {
  const next = (before?.lines.at(-1)?.number ?? 0) + 1;
  const added = lines.map((step, index) => ({ number: next + index, step }));
  return { lines: [...(before?.lines ?? []), ...added].slice(-linesKept), notes: [] };
}

const Line = memo(function Line({ step }: { step: TimelineStep }): ReactNode {
  const isOwn = step.key === "MACHINE_LOG";
  return (
    <div className={step.warning ? "bad" : undefined}>
      <span className="muted">
        {clockTime(step.time)} {(isOwn ? "machine" : step.source).padEnd(16)}
      </span>{" "}
      <span>{isOwn ? step.detail : [step.name, step.detail].filter(Boolean).join(": ")}</span>
    </div>
  );
});

function Lines({ lines }: Pick<Log, "lines">): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  // Someone who has scrolled up is reading, and is left there.
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines]);
  return (
    <div
      ref={box}
      className="log"
      role="log"
      aria-label="Log"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
        (atEnd.current = scrollHeight - scrollTop - clientHeight < 24)
      }
    >
      {lines.map(({ number, step }) => (
        <Line key={number} step={step} />
      ))}
    </div>
  );
}

export function Logs({ name }: { name: string }): ReactNode {
  const [feed] = useState(() => new Feed((options) => api.watchLogs({ name }, options), append));
  const [query] = useParameter("q");
  return (
    <Fed live={useFeed(feed)}>
      {({ lines }) =>
        lines.length === 0 ? (
          <Empty title="Nothing is logged yet">
            Boot the machine from the network. Ingot's steps appear here as they happen, and so does the log of a Talos
            machine.
          </Empty>
        ) : (
          <>
            <div className="toolbar">
              <SearchBox label="Search the log" />
            </div>
            <Lines lines={withWords(lines, query, ({ step }) => [step.source, step.name, step.detail])} />
          </>
        )
      }
    </Fed>
  );
}
