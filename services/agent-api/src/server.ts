import { createSecureServer, createServer } from "node:http2";
import { createSecureContext } from "node:tls";
import { Code, ConnectError, type ConnectRouter, type Interceptor } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { keySecrets, watchSecret } from "@ingot/fleet";
import { ApiError, isConflict, isNotFound, secretText } from "@ingot/kube";
import { legacy } from "@ingot/proto/sidero";
import { httpServer, ignoreAuthority, type Part } from "@ingot/service";
import { Counter } from "prom-client";
import type { Context } from "./context.ts";
import { strangersWait } from "./strangers.ts";
import { notingArrival } from "./turns.ts";

const maxRequestBytes = 1024 * 1024;
const maxStreamsPerConnection = 16;
const quietRequestMs = 90_000;

function asConnectError(error: unknown, { log }: Context): ConnectError {
  if (error instanceof ConnectError) return error;
  if (isConflict(error)) return new ConnectError("The Server kept changing. Try again.", Code.Aborted);
  if (error instanceof ApiError) {
    log[isNotFound(error) ? "info" : "warn"]({ error: error.message }, "A call failed at the API server");
    return new ConnectError(
      "agent-api cannot use the Kubernetes API. Try again; its log has the cause.",
      Code.Unavailable,
    );
  }
  log.error({ err: error }, "A call failed");
  return new ConnectError("agent-api failed. Its log has the cause.", Code.Internal);
}

/** Counts calls, and gives every failure a code that tells the agent what to do. */
function outcomes(context: Context): Interceptor {
  const calls = new Counter({
    name: "ingot_agent_calls_total",
    help: "Calls from agents, by method and result.",
    labelNames: ["method", "code"],
    registers: [context.metrics],
  });
  return (next) => async (request) => {
    const method = (request.service === legacy.Agent ? "api.Agent/" : "") + request.method.name;
    try {
      const response = await next(request);
      calls.inc({ method, code: "Ok" });
      context.log.debug({ method }, "Answered a call");
      return response;
    } catch (cause) {
      const error = asConnectError(cause, context);
      calls.inc({ method, code: Code[error.code] });
      context.log.debug({ method, error: error.message }, "Refused a call");
      throw error;
    }
  };
}

type Routes = (router: ConnectRouter) => void;

export function rpcServers(context: Context, routes: Routes, legacyRoutes: Routes): Part[] {
  const interceptors = [notingArrival, outcomes(context), strangersWait(context)];
  // No agent compresses, and a kilobyte that unpacks to a megabyte would get round the bounds on requests.
  const shared = { readMaxBytes: maxRequestBytes, acceptCompression: [], interceptors };
  return [
    ...tlsServer(context, connectNodeAdapter({ ...shared, routes })),
    cleartextServer(context, connectNodeAdapter({ ...shared, routes: legacyRoutes, connect: false, grpcWeb: false })),
  ];
}

type Handler = ReturnType<typeof connectNodeAdapter>;

/** gRPC as the stock agent speaks it. */
function cleartextServer({ flags }: Context, handler: Handler): Part {
  const server = createServer({ settings: { maxConcurrentStreams: maxStreamsPerConnection } }, (request, response) => {
    request.setTimeout(quietRequestMs, () => request.destroy());
    ignoreAuthority(request);
    handler(request, response);
  });
  return httpServer({ name: "the stock agent's API", server, host: flags.bindAddress, port: flags.legacyPort });
}

/** Connect and gRPC on one TLS port, with the identity that agents have pinned. */
function tlsServer(context: Context, handler: Handler): Part[] {
  const { name, cert, key } = keySecrets.tls;
  const identity = watchSecret(context, name, (secret) => {
    const pair = { cert: secretText(secret, cert) ?? "", key: secretText(secret, key) ?? "" };
    if (!pair.cert || !pair.key) throw new Error(`It needs the keys ${cert} and ${key}.`);
    createSecureContext(pair);
    return pair;
  });

  const server = createSecureServer(
    { allowHTTP1: true, handshakeTimeout: 30_000, settings: { maxConcurrentStreams: maxStreamsPerConnection } },
    (request, response) => {
      // An order stream speaks more often than this, so only a request that never ends is cut off.
      request.setTimeout(quietRequestMs, () => request.destroy());
      ignoreAuthority(request);
      handler(request, response);
    },
  );
  identity.onChange((pair) => server.setSecureContext(pair));

  const { bindAddress: host, port, maxConnections } = context.flags;
  return [identity, httpServer({ name: "the agent API", server, host, port, maxConnections })];
}
