/** Why an add-on goes no further for now. The message has the remedy. */
export class Obstacle extends Error {
  override readonly name = "Obstacle";
  readonly reason: string;
  /** It may pass with no change that a watch would report, so it is tried again. */
  readonly retry: boolean;

  constructor(reason: string, message: string, { retry = false } = {}) {
    super(message);
    this.reason = reason;
    this.retry = retry;
  }
}

/** The result, or what stood in its way. */
export async function attempt<T>(work: () => Promise<T>): Promise<T | Obstacle> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Obstacle) return error;
    throw error;
  }
}

/** "a", or "a (and 2 more)". */
export const firstOf = ([first = "", ...others]: readonly string[]): string =>
  others.length > 0 ? `${first} (and ${others.length} more)` : first;
