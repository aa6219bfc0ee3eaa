interface Reading {
  current: Promise<unknown>;
  next?: Promise<unknown>;
}

/**
 * Lets callers who want the same thing share one read. Nobody joins a read that has begun, since that may have
 * missed a change which they know of: they wait for the next one together.
 */
export class SharedReads {
  readonly #readings = new Map<string, Reading>();

  read<T>(key: string, read: () => Promise<T>): Promise<T> {
    const reading = this.#readings.get(key);
    if (!reading) return this.#begin(key, read);
    const begin = (): Promise<T> => this.#begin(key, read);
    return (reading.next ??= reading.current.then(begin, begin)) as Promise<T>;
  }

  #begin<T>(key: string, read: () => Promise<T>): Promise<T> {
    const current = read().finally(() => {
      if (!reading.next) this.#readings.delete(key);
    });
    const reading: Reading = { current };
    this.#readings.set(key, reading);
    return current;
  }
}
