import { BmcError } from "@ingot/bmc";
import { AccessError } from "@ingot/bmc-access";

type Reason = "PowerUnchanged" | "PowerChanging" | "ShutdownTimedOut" | "NoImage" | "NotIdentified";

/** Like a `BmcError`, for what no driver can know of. Both end up in the Server's status. */
export class PowerFault extends Error {
  override readonly name = "PowerFault";
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export type Fault = AccessError | BmcError | PowerFault;

export function isFault(error: unknown): error is Fault {
  return error instanceof AccessError || error instanceof BmcError || error instanceof PowerFault;
}

/** All is well, and the machine needs time. The visit ends, so that a newer request need not wait for it. */
export class NotYet extends Error {
  override readonly name = "NotYet";
  readonly forMs: number;

  constructor(forMs: number) {
    super();
    this.forMs = forMs;
  }
}
