import { Code, ConnectError } from "@connectrpc/connect";
import { useSyncExternalStore } from "react";
import { endSession, explain } from "./session.ts";

export interface Live<T> {
  /** Undefined until the first message, and after a refusal. */
  data: T | undefined;
  /** Why it is not current. */
  fault: string | undefined;
  refused: boolean;
}

type Open<M> = (options: { signal: AbortSignal }) => AsyncIterable<M>;

/** The console speaks every 15 seconds. */
const silenceMs = 40_000;
const longestRetryMs = 10_000;
const refusals = [Code.PermissionDenied, Code.InvalidArgument, Code.NotFound];

/** A stream that is open while something shows it, and is opened again when it breaks. */
export class Feed<M, T> {
  readonly #open: Open<M>;
  readonly #fold: (before: T | undefined, message: M) => T;
  readonly #listeners = new Set<() => void>();
  #stop: AbortController | undefined;
  #live: Live<T> = { data: undefined, fault: undefined, refused: false };

  /** `fold` starts from undefined with each new stream. */
  constructor(open: Open<M>, fold: (before: T | undefined, message: M) => T) {
    this.#open = open;
    this.#fold = fold;
  }

  readonly current = (): Live<T> => this.#live;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    document.addEventListener("visibilitychange", this.#adjust);
    this.#adjust();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) document.removeEventListener("visibilitychange", this.#adjust);
      this.#adjust();
    };
  };

  /** A browser has six connections to a host for all of its tabs, so a hidden one gives its own up. */
  readonly #adjust = (): void => {
    if (this.#listeners.size > 0 && !document.hidden) {
      if (!this.#stop) void this.#follow((this.#stop = new AbortController()).signal);
    } else {
      this.#stop?.abort();
      this.#stop = undefined;
    }
  };

  async #follow(stop: AbortSignal): Promise<void> {
    const stopped = (): boolean => stop.aborted;
    for (let retryMs = 500; !stopped(); retryMs = Math.min(retryMs * 2, longestRetryMs)) {
      const silence = new AbortController();
      let watchdog = setTimeout(() => silence.abort(), silenceMs);
      try {
        let data: T | undefined;
        for await (const message of this.#open({ signal: AbortSignal.any([stop, silence.signal]) })) {
          clearTimeout(watchdog);
          watchdog = setTimeout(() => silence.abort(), silenceMs);
          retryMs = 500;
          data = this.#fold(data, message);
          this.#show({ data, fault: undefined, refused: false });
        }
      } catch (error) {
        if (stopped()) return;
        const { code } = ConnectError.from(error);
        if (code === Code.Unauthenticated) endSession(explain(error));
        const refused = refusals.includes(code);
        this.#show({ data: refused ? undefined : this.#live.data, fault: explain(error), refused });
      } finally {
        clearTimeout(watchdog);
      }
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  }

  #show(live: Live<T>): void {
    this.#live = live;
    for (const listener of this.#listeners) listener();
  }
}

export function useFeed<M, T>(feed: Feed<M, T>): Live<T> {
  return useSyncExternalStore(feed.subscribe, feed.current);
}

/** For a stream whose messages are whole. */
export const wholeFeed = <M>(open: Open<M>): Feed<M, M> => new Feed<M, M>(open, (_, message) => message);

interface Delta {
  rows: { key: string }[];
  removed: string[];
}

export const byText = new Intl.Collator("en", { numeric: true }).compare;

/** For a list. Its data is the last message, with all the rows in the order of their keys. */
export function listFeed<M extends Delta>(open: Open<M>): Feed<M, M> {
  return new Feed<M, M>(open, (before, message) => {
    if (before && message.rows.length + message.removed.length === 0) return { ...message, rows: before.rows };
    const rows = new Map(before?.rows.map((row) => [row.key, row]));
    for (const key of message.removed) rows.delete(key);
    const kept = rows.size;
    for (const row of message.rows) rows.set(row.key, row);
    const all = [...rows.values()];
    return { ...message, rows: all.length > kept ? all.sort((a, b) => byText(a.key, b.key)) : all };
  });
}
