import { BmcError } from "@ingot/bmc";

type Reason = "CredentialsMissing" | "SecretUnreadable" | "UnsupportedInterface" | "PowerUnchanged";

/** Like a `BmcError`, for what no driver can know of. Both end up in the Server's status. */
export class PowerFault extends Error {
  override readonly name = "PowerFault";
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export function isFault(error: unknown): error is BmcError | PowerFault {
  return error instanceof BmcError || error instanceof PowerFault;
}
