import { peerOf } from "@ingot/endpoint";
import { findKernelFile } from "../answer/kernel-file.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import type { Route } from "./route.ts";
import { sendFile } from "./send-file.ts";
import { sendProgram } from "./send.ts";

/** How long a request waits for this replica's own download. An idle connection is cut after 60 s. */
const downloadWaitMs = 50_000;

export function programRoute({ files, programSent }: Context): Route {
  return ({ request, response, segments: [name = ""], refuse }) => {
    const program = files.programs.get(name);
    if (!program) {
      refuse(404, "not-found", "There is no such boot program.");
      return;
    }
    sendProgram(request, response, name, program);
    const isWholeFile = request.method === "GET" && response.statusCode === 200;
    if (isWholeFile) programSent(name, peerOf(request.socket));
  };
}

export function environmentRoute(context: Context, store: AssetStore): Route {
  return async ({ request, response, segments: [name = "", file = ""], refuse }) => {
    const found = await findKernelFile(context, store, { name, file, patience: AbortSignal.timeout(downloadWaitMs) });
    if (found.state === "ready" && (await sendFile(request, response, found.path, context.blocks))) return;
    // After a 404 the bootstrap script gives up. After anything else it asks again.
    if (found.state === "fetching") {
      refuse(503, "asset-not-ready", "This file is still being fetched. Try again.");
    } else if (found.state === "unfetched") {
      refuse(404, "asset-not-ready", "This file has not been fetched. The Environment's status says why.");
    } else {
      refuse(404, "not-found", "There is no such Environment, or it has no such file.");
    }
  };
}
