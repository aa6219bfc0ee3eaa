import { peerOf } from "@ingot/endpoint";
import { imagePath } from "@ingot/lifecycle";
import { findAsset, findKernelFile, type KernelFile } from "../answer/kernel-file.ts";
import { imageAsset } from "../assets/asset.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import type { Exchange, Route } from "./route.ts";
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

async function sendFound(
  context: Context,
  { request, response, refuse }: Exchange,
  found: KernelFile,
  kind: string,
): Promise<void> {
  if (found.state === "ready" && (await sendFile(request, response, found.path, context.blocks))) return;
  // After a 404 the bootstrap script gives up. After anything else it asks again.
  if (found.state === "fetching") {
    refuse(503, "asset-not-ready", "This file is still being fetched. Try again.");
  } else if (found.state === "unfetched") {
    refuse(404, "asset-not-ready", `This file has not been fetched. The ${kind}'s status says why.`);
  } else {
    refuse(404, "not-found", `There is no such ${kind}, or it has no such file.`);
  }
}

export function environmentRoute(context: Context, store: AssetStore): Route {
  return async (exchange) => {
    const [name = "", file = ""] = exchange.segments;
    const found = await findKernelFile(context, store, { name, file, patience: AbortSignal.timeout(downloadWaitMs) });
    await sendFound(context, exchange, found, "Environment");
  };
}

export function imageRoute(context: Context, store: AssetStore): Route {
  return async (exchange) => {
    const [name = "", checksum = ""] = exchange.segments;
    const image = /^[a-z\d.-]+$/.test(name) ? context.images.get(name) : undefined;
    const isCurrent = image && imagePath(name, image.spec.checksum) === imagePath(name, checksum);
    const found = isCurrent && (await findAsset(store, imageAsset(image), AbortSignal.timeout(downloadWaitMs)));
    await sendFound(context, exchange, found || { state: "missing" }, "Image");
  };
}
