import { isDeepStrictEqual } from "node:util";
import { inert } from "../inert.ts";
import { ticks, type Trigger } from "./ticks.ts";

/** Sends the whole of what `look` gives, whenever that differs. */
export async function* snapshots<T>(
  look: () => Promise<T>,
  triggers: readonly Trigger[],
  signal: AbortSignal,
): AsyncGenerator<T> {
  let sent: T | undefined;
  for await (const { due } of ticks(triggers, signal)) {
    const seen = await look();
    if (due || !isDeepStrictEqual(seen, sent)) yield inert((sent = seen));
  }
}

/** Like `snapshots`, but of the rows it sends only those that differ, and the keys of those that have gone. */
export async function* deltas<T extends { rows: { key?: string }[] }>(
  look: () => Promise<T>,
  triggers: readonly Trigger[],
  signal: AbortSignal,
): AsyncGenerator<T & { removed: string[] }> {
  let sent = new Map<string, unknown>();
  let sentRest: unknown;
  for await (const { due } of ticks(triggers, signal)) {
    const seen = await look();
    const { rows: all, ...rest } = seen;
    const now = new Map(all.map((row) => [row.key ?? "", row]));
    const rows = all.filter((row) => !isDeepStrictEqual(row, sent.get(row.key ?? "")));
    const removed = [...sent.keys().filter((key) => !now.has(key))];
    const hasNews = due || rows.length + removed.length > 0 || !isDeepStrictEqual(rest, sentRest);
    [sent, sentRest] = [now, rest];
    if (hasNews) yield inert({ ...seen, rows, removed });
  }
}
