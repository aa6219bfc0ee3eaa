import { Code, ConnectError } from "@connectrpc/connect";
import { ApiError, messageOf } from "@ingot/kube";
import { printable } from "@ingot/operations/text";
import type { Logger } from "@ingot/service";

const codes: Record<number, Code> = {
  400: Code.InvalidArgument,
  403: Code.PermissionDenied,
  404: Code.NotFound,
  409: Code.Aborted,
  422: Code.InvalidArgument,
};

/** What a person is told of a failure. */
export function toldAs(error: unknown, log: Logger): ConnectError {
  if (error instanceof ConnectError) return error;
  if (!(error instanceof ApiError)) {
    log.error(`A request failed: ${messageOf(error)}`);
    return new ConnectError("The console failed. Its log has the cause.", Code.Internal);
  }
  if (error.code === 401) {
    return new ConnectError(
      "Kubernetes does not take this token. It may have expired: get a new one.",
      Code.Unauthenticated,
    );
  }
  return new ConnectError(printable(error.message), codes[error.code] ?? Code.Unavailable);
}
