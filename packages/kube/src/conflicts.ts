import { isConflict } from "./errors.ts";

const attempts = 8;

/** Runs a read and a compare-and-swap, again if another writer got in between. */
export async function retryingConflicts<T>(work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!isConflict(error) || attempt === attempts) throw error;
    }
  }
}
