const statuses = {
  HostInvalid: 400,
  TokenMissing: 401,
  TokenInvalid: 401,
  TokenStale: 403,
  WrongMachine: 403,
  UnknownRoute: 404,
  ServerMissing: 404,
  NotBound: 404,
  OwnerUnsupported: 404,
  OwnerMissing: 404,
  BootstrapPending: 404,
  ClassMissing: 404,
  SecretMissing: 404,
  WrongMethod: 405,
  AmbiguousUuid: 409,
  Closed: 410,
  PatchFailed: 422,
  ConfigNotPatchable: 422,
  StrategicPatchesUnsupported: 422,
  NetworkInvalid: 422,
  NotIgnition: 422,
  RateLimited: 429,
  // Only with --config-auth=none, so it has Sidero's status.
  UuidMissing: 500,
  InternalError: 500,
  KubernetesUnavailable: 503,
  ObserveOnly: 503,
} as const;

/** What Sidero answers with 500. With --config-auth=none so does Ingot, for the scripts that were written against it. */
const errorsToSidero = new Set<keyof typeof statuses>([
  "TokenStale",
  "OwnerUnsupported",
  "OwnerMissing",
  "ClassMissing",
  "PatchFailed",
  "ConfigNotPatchable",
  "StrategicPatchesUnsupported",
]);

export const sideroStatus = ({ reason, status }: Refusal): number => (errorsToSidero.has(reason) ? 500 : status);

/** Why a request is turned down. The machine and the claim's owner both read the message, so it holds no secret. */
export class Refusal extends Error {
  readonly reason: keyof typeof statuses;
  readonly status: number;

  constructor(reason: keyof typeof statuses, message: string) {
    super(message);
    this.reason = reason;
    this.status = statuses[reason];
  }
}
