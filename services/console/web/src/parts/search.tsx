import { type ReactNode, useEffect, useRef } from "react";
import { useSearchParams } from "wouter";

/** A setting that is kept in the URL, so that a view can be sent to someone, and survives a reload. */
export function useParameter(name: string): [string, (value: string) => void] {
  const [parameters, setParameters] = useSearchParams();
  function set(value: string): void {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParameters(next, { replace: true });
  }
  return [parameters.get(name) ?? "", set];
}

/** It keeps its text in the parameter q, and / leads to it. */
export function SearchBox({ label, onDown }: { label: string; onDown?: () => void }): ReactNode {
  const [query, setQuery] = useParameter("q");
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.key !== "/" || (event.target as Element).closest("input[type=search], dialog")) return;
      event.preventDefault();
      box.current?.select();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <input
      ref={box}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={`${label}  ( / )`}
      spellCheck={false}
      value={query}
      onChange={({ target }) => setQuery(target.value)}
      onKeyDown={(event) => {
        if (event.key !== "ArrowDown" || !onDown) return;
        event.preventDefault();
        onDown();
      }}
    />
  );
}

/** Those rows whose text has every word of the query. */
export function withWords<T>(rows: readonly T[], query: string, textOf: (row: T) => string[]): T[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter((row) => words.every((word) => textOf(row).some((text) => text.toLowerCase().includes(word))));
}
