const windowMs = 10_000;

/**
 * The controller restarts a claimed machine whose timeline shows no boot into its Environment, so no limit on steps may
 * leave that one out. Only repeats are left to the limit, which bounds these by the number of claimed Servers.
 */
export class BootProofs {
  readonly #given = new Set<string>();
  #windowEnd = 0;

  /** True for the first boot of this allocation in the last few seconds. */
  isDue(allocation: string, now = performance.now()): boolean {
    if (now >= this.#windowEnd) {
      this.#given.clear();
      this.#windowEnd = now + windowMs;
    }
    if (this.#given.has(allocation)) return false;
    this.#given.add(allocation);
    return true;
  }
}
