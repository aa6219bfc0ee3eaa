import { truncate } from "./log.ts";

/** A failed request to the API server. Its message never holds a Secret's data. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  /** The HTTP status, or 0 if no answer came. */
  readonly code: number;
  /** Kubernetes' reason, such as `Conflict`, or one of ours: `Unreachable`, `Timeout`, `KindNotServed`. */
  readonly reason: string;

  constructor(code: number, reason: string, message: string) {
    super(message);
    this.code = code;
    this.reason = reason;
  }
}

/** The object changed, or was replaced by a namesake, since it was read. */
export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.reason === "Conflict";
}

export function isAlreadyExists(error: unknown): boolean {
  return error instanceof ApiError && error.reason === "AlreadyExists";
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.code === 404;
}

/** The body of a Kubernetes error. */
export interface Status {
  code?: number;
  reason?: string;
  message?: string;
  details?: { name?: string; causes?: { field?: string; reason?: string; message?: string }[] };
}

export interface Attempt {
  /** Such as "patch servers m1". */
  what: string;
  /** The request carried Secret data, which the API server or a webhook may quote back. */
  confidential?: boolean;
  /** The request was a JSON Patch with `test` operations. */
  tested?: boolean;
}

export function refusal({ what, confidential, tested }: Attempt, code: number, status: Status): ApiError {
  const fail = (as: number, reason: string, why: string): ApiError =>
    new ApiError(as, reason, `Cannot ${what}: ${truncate(why, 1000)}`);
  const fields = (status.details?.causes ?? []).flatMap((cause) => cause.field ?? []);
  const reason = status.reason ?? "Unknown";

  // Both failed preconditions come back as 422 Invalid. A failed `test` is the only 422 that blames no field.
  if (code === 422 && fields.includes("metadata.uid")) {
    return fail(409, "Conflict", "it was replaced by another object of the same name");
  }
  if (code === 422 && tested && !status.details?.causes) return fail(409, "Conflict", "it changed since it was read");
  if (code === 404 && !status.details?.name) {
    return fail(404, "KindNotServed", "the API server does not serve this kind. Install its CustomResourceDefinition");
  }
  const budget = status.details?.causes?.find((cause) => cause.reason === "DisruptionBudget");
  if (budget?.message) return fail(code, "DisruptionBudget", budget.message);
  if (confidential) {
    return fail(code, reason, `${code} ${reason}${fields.length > 0 ? ` (${fields.join(", ")})` : ""}`);
  }
  return fail(code, reason, status.message ?? `HTTP status ${code}`);
}
