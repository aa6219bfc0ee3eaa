import { createServer, type Http2Server } from "node:http2";
import { Code, ConnectError, createContextKey, createContextValues } from "@connectrpc/connect";
import type { ConnectRouter, Interceptor } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { ApiError, isConflict, isNotFound } from "@ingot/kube";
import { ignoreAuthority } from "@ingot/service";
import type { Context } from "./context.ts";

const maxRequestBytes = 256 * 1024;
const maxStreamsPerConnection = 256;
const quietRequestMs = 30_000;

/** The address at the other end of a call's connection. */
export const peerAddress = createContextKey("");

function asConnectError(error: unknown, { log }: Context): ConnectError {
  if (error instanceof ConnectError) return error;
  if (isConflict(error) || isNotFound(error)) return new ConnectError("The binding changed. Try again.", Code.Aborted);
  if (error instanceof ApiError) {
    log.warn({ error: error.message }, "A call failed at the API server");
    return new ConnectError("link-service cannot use the Kubernetes API. Its log has the cause.", Code.Unavailable);
  }
  log.error({ err: error }, "A call failed");
  return new ConnectError("link-service failed. Its log has the cause.", Code.Internal);
}

function outcomes(context: Context): Interceptor {
  return (next) => async (request) => {
    const method = request.method.name;
    try {
      const response = await next(request);
      context.meters.calls.inc({ method, code: "Ok" });
      return response;
    } catch (cause) {
      const error = asConnectError(cause, context);
      context.meters.calls.inc({ method, code: Code[error.code] });
      context.log.debug({ method, error: error.message }, "Refused a call");
      throw error;
    }
  };
}

/** gRPC in cleartext, which is how Talos speaks it to both of our services. */
export function grpcServer(context: Context, routes: (router: ConnectRouter) => void): Http2Server {
  const handler = connectNodeAdapter({
    routes,
    connect: false,
    grpcWeb: false,
    readMaxBytes: maxRequestBytes,
    interceptors: [outcomes(context)],
    contextValues: ({ socket }) => createContextValues().set(peerAddress, socket.remoteAddress ?? ""),
  });
  return createServer({ settings: { maxConcurrentStreams: maxStreamsPerConnection } }, (request, response) => {
    request.setTimeout(quietRequestMs, () => request.stream.destroy());
    ignoreAuthority(request);
    handler(request, response);
  });
}
