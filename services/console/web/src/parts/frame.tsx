import type { ReactNode } from "react";
import type { Live } from "../api/feed.ts";

export function Heading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="heading">
      <title>{`${title} · Ingot`}</title>
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </section>
  );
}

/** Shows what a feed has, under whatever must be said about it. */
export function Fed<T extends { notes: string[] }>({
  live,
  children,
}: {
  live: Live<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const { data, fault, refused } = live;
  if (refused)
    return (
      <div role="alert">
        <Empty title="This cannot be shown">{fault}</Empty>
      </div>
    );
  return (
    <>
      {fault && (
        <p className="note bad" role="alert">
          {fault} {data && "This may be out of date. "}Trying again…
        </p>
      )}
      {data?.notes.map((note) => (
        <p className="note" key={note}>
          {note}
        </p>
      ))}
      {data
        ? children(data)
        : !fault && (
            <p className="muted" role="status">
              Loading…
            </p>
          )}
    </>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) =>
        value ? (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}
