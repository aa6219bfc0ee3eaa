/** Each reason, and whether the same call may work a moment later without anyone's help. */
const transient = {
  Unreachable: true,
  Busy: true,
  CommandFailed: true,
  BadResponse: true,
  Closed: false,
  CredentialsRejected: false,
  InsufficientPrivilege: false,
  CertificateRejected: false,
  SystemNotFound: false,
  Unsupported: false,
  NoCipherSuite: false,
  InvalidSettings: false,
  NoLanChannel: false,
  NoAddress: false,
  NoFreeUserSlot: false,
  ConsoleDisabled: false,
  ConsoleInUse: false,
  ConsoleTakenAway: false,
} as const;

export type BmcErrorReason = keyof typeof transient;

/** `reason` is stable, for programs. The message names cause and remedy, and never holds a password. */
export class BmcError extends Error {
  override readonly name = "BmcError";
  readonly reason: BmcErrorReason;
  readonly transient: boolean;
  /** How long the driver will repeat this error without contacting the BMC. */
  readonly retryInMs: number;

  constructor(reason: BmcErrorReason, message: string, retryInMs = 0) {
    super(message);
    this.reason = reason;
    this.transient = transient[reason];
    this.retryInMs = retryInMs;
  }
}

/** A call that a driver never has. */
export function unsupported(message: string): () => Promise<never> {
  return () => Promise.reject(new BmcError("Unsupported", message));
}

export function closedError(): BmcError {
  return new BmcError("Closed", "The connection to the BMC was closed. Open a new one.");
}
