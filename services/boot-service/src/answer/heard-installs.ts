/** Far longer than a watch lags behind a busy API server. */
const keptMs = 5 * 60_000;

/** The installs that NATS has told of lately. The cache may learn of one only after its machine has restarted. */
export class HeardInstalls {
  /** By Server, the oldest first. */
  readonly #heard = new Map<string, { allocation: string; until: number }>();

  note(server: string, allocation: string, now = performance.now()): void {
    for (const [name, { until }] of this.#heard) {
      if (until > now) break;
      this.#heard.delete(name);
    }
    this.#heard.delete(server);
    this.#heard.set(server, { allocation, until: now + keptMs });
  }

  allocationOn(server: string, now = performance.now()): string | undefined {
    const heard = this.#heard.get(server);
    return heard && heard.until > now ? heard.allocation : undefined;
  }
}
