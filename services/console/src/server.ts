import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from "node:http";
import { createContextValues } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { peerOf } from "@ingot/endpoint";
import type { Context } from "./context.ts";
import { addressKey, routes } from "./routes.ts";
import { serialUpgrade } from "./serial.ts";

const everyAnswer = new Map([
  [
    "content-security-policy",
    // The terminal writes style elements.
    "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "no-referrer"],
  ["cache-control", "no-store"],
  // nginx would otherwise hold a stream back.
  ["x-accel-buffering", "no"],
]);

export function webServer(context: Context, pages: RequestListener): Server {
  const answer = connectNodeAdapter({
    routes: routes(context),
    fallback: (request, response) => pages(request as IncomingMessage, response as ServerResponse),
    contextValues: ({ socket }) => createContextValues().set(addressKey, peerOf(socket)),
    // Another site's page can send none of Connect's content types unasked, so a proxy's cookie is of no use to it.
    grpc: false,
    grpcWeb: false,
    readMaxBytes: 256 * 1024,
  });
  // An ID token with many groups, and a proxy's cookies that hold it again.
  const server = createServer({ maxHeaderSize: 64 * 1024 }, (request, response) =>
    answer(request, response.setHeaders(everyAnswer)),
  );
  return server.on("upgrade", serialUpgrade(context));
}
