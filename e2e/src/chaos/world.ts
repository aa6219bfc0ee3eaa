import type { Claims } from "./claims.ts";
import type { Hall } from "./hall.ts";
import type { Installation } from "./installation.ts";
import type { Journal } from "./journal.ts";
import type { Judge } from "./judge.ts";

/** What the faults and the workload act on. */
export interface World {
  installation: Installation;
  hall: Hall;
  claims: Claims;
  judge: Judge;
  journal: Journal;
  /** Fires when the run is over, well or not. */
  signal: AbortSignal;
  /** Lets work go on beside the caller. The seed does not end before it, and fails if it does. */
  spawn: (work: Promise<unknown>) => void;
}
