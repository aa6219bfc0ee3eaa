import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { mediaFolder } from "@ingot/fleet";
import { httpServer, type Part } from "@ingot/service";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { grpcGateway } from "../grpc/gateway.ts";
import { bootstrapScript } from "../ipxe/scripts.ts";
import { mediaRoute } from "../media/route.ts";
import { discRoute } from "../uefi/disc-route.ts";
import { environmentRoute, imageRoute, programRoute } from "./file-routes.ts";
import { metadataForwarder } from "./forward.ts";
import { ipxeRoute } from "./ipxe-route.ts";
import { kexecRoute } from "./kexec-route.ts";
import type { Exchange, Route } from "./route.ts";
import { sendText } from "./send.ts";
import { sharePort } from "./share-port.ts";

const maxHeaderBytes = 8192;
/** A download that stands still for this long is cut, which frees its file. */
const idleMs = 60_000;

export function bootHttpServer(context: Context, store: AssetStore, host: string): Part {
  const { settings, addresses, metrics, log } = context;
  const bootstrap = bootstrapScript(`http://${addresses.boot}`);
  const routes = new Map<string, { depth: number; serve: Route; anyMethod?: boolean }>([
    ["boot.ipxe", { depth: 0, serve: ({ response }) => sendText(response, 200, bootstrap) }],
    ["ipxe", { depth: 0, serve: ipxeRoute(context, store) }],
    ["tftp", { depth: 1, serve: programRoute(context) }],
    [mediaFolder, { depth: 1, serve: mediaRoute(context, store) }],
    ["shim", { depth: 3, serve: discRoute(context, store) }],
    ["env", { depth: 2, serve: environmentRoute(context, store) }],
    ["image", { depth: 2, serve: imageRoute(context, store) }],
    ["kexec", { depth: 0, serve: kexecRoute(context, store) }],
  ]);
  if (settings.metadataUpstream) {
    const forward = metadataForwarder(settings.metadataUpstream, log);
    for (const [name, depth] of Object.entries({ configdata: 0, ignition: 0, nocloud: 2, installed: 0 })) {
      routes.set(name, { depth, serve: forward(`/${name}`), anyMethod: true });
    }
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refuse: Exchange["refuse"] = (status, reason, message) => {
      metrics.drops.inc({ protocol: "http", reason });
      sendText(response, status, `${message}\n`);
    };
    const target = parseTarget(request.url ?? "");
    const [name = "", ...segments] = target?.segments ?? [];
    const route = routes.get(name);
    try {
      if (!target) {
        refuse(400, "malformed", "The URL is malformed.");
      } else if (route?.depth !== segments.length) {
        refuse(404, "not-found", "This server has /boot.ipxe, /ipxe, /tftp/FILE and /env/NAME/FILE.");
      } else if (!route.anyMethod && request.method !== "GET" && request.method !== "HEAD") {
        response.setHeader("allow", "GET, HEAD");
        refuse(405, "bad-method", "Use GET or HEAD.");
      } else {
        await route.serve({ request, response, segments, parameters: target.parameters, refuse });
      }
    } catch (error) {
      // A machine that is switched off in the middle of a download is routine.
      const hungUp = (error as NodeJS.ErrnoException).code === "ERR_STREAM_PREMATURE_CLOSE";
      if (!hungUp) log.error({ route: name, err: error }, "An HTTP request failed");
      if (response.headersSent) response.destroy();
      else refuse(500, "error", "The request failed. The log of boot-service says why.");
    }
    metrics.httpResponses.inc({ route: route ? `/${name}` : "other", code: response.statusCode });
  }

  const server = createServer({ maxHeaderSize: maxHeaderBytes }, (request, response) => void handle(request, response));
  server.setTimeout(idleMs).on("drop", () => metrics.drops.inc({ protocol: "http", reason: "busy" }));
  const onDrop = (reason: string): void => metrics.drops.inc({ protocol: "grpc", reason });
  const onForwarded = (upstream: string): void => metrics.grpcCalls.inc({ upstream });
  sharePort(server, grpcGateway({ settings, log, onDrop, onForwarded }));
  return httpServer({
    name: "the HTTP listener",
    server,
    host,
    port: settings.httpPort,
    maxConnections: settings.maxHttpConnections,
  });
}

function parseTarget(text: string): { segments: string[]; parameters: URLSearchParams } | undefined {
  try {
    const url = new URL(text.startsWith("/") ? `http://boot${text}` : text);
    return { segments: url.pathname.split("/").filter(Boolean).map(decodeURIComponent), parameters: url.searchParams };
  } catch {
    return undefined;
  }
}
