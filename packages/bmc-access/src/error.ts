type Reason =
  "CredentialsMissing" | "SecretUnreadable" | "InvalidSettings" | "UnsupportedInterface" | "NotAccepted" | "NoBmc";

/** Like a `BmcError`, for what goes wrong before anything is sent to the BMC. */
export class AccessError extends Error {
  override readonly name = "AccessError";
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}
