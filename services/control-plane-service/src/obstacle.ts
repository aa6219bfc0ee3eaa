import { StoreError } from "@ingot/datastore";
import { ApiError, isAlreadyExists, isConflict } from "@ingot/kube";

/** What keeps an object from being Ready, for its condition. */
export interface Reason {
  reason: string;
  /** The cause and the remedy. */
  message: string;
}

export class Obstacle extends Error implements Reason {
  override readonly name = "Obstacle";
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** Rethrows a lost race, which is for the queue to retry, and whatever is a fault of this service. */
export function reasonOf(error: unknown): Reason {
  if (error instanceof Obstacle || error instanceof StoreError) return { reason: error.reason, message: error.message };
  if (!(error instanceof ApiError) || isConflict(error) || isAlreadyExists(error)) throw error;
  return { reason: "RequestFailed", message: `${error.message}.` };
}
