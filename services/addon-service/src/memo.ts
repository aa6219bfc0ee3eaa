import { LRUCache } from "lru-cache";

export const MIB = 1024 * 1024;

/** Long enough that a thousand clusters do not each repeat it, and short enough for the first retries. */
const failureMs = 2000;
const entryBytes = 256;

/** Results by key, in bounded memory. Callers who ask at the same time share the work. */
export class Memo<T> {
  readonly #results: LRUCache<string, Promise<T>>;
  readonly #pending = new Map<string, Promise<T>>();
  readonly #bytesOf: (value: T) => number;

  constructor(maxBytes: number, bytesOf: (value: T) => number) {
    this.#results = new LRUCache({ maxSize: maxBytes });
    this.#bytesOf = bytesOf;
  }

  get(key: string, make: () => Promise<T>): Promise<T> {
    const known = this.#results.get(key) ?? this.#pending.get(key);
    if (known) return known;
    const result = make();
    this.#pending.set(key, result);
    const keep = (options: { size: number; ttl?: number }): void => {
      this.#pending.delete(key);
      this.#results.set(key, result, options);
    };
    result.then(
      (value) => keep({ size: entryBytes + this.#bytesOf(value) }),
      () => keep({ size: entryBytes, ttl: failureMs }),
    );
    return result;
  }
}
