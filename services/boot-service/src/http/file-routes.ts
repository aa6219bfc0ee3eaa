import { join } from "node:path";
import { initrdName, isAgentName, kernelName } from "@ingot/lifecycle";
import { assetsOf } from "../assets/asset.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import type { Route } from "./route.ts";
import { sendFile, sendProgram } from "./send.ts";

/** How long a request waits for this replica's own download. An idle connection is cut after 60 s. */
const downloadWaitMs = 50_000;

// Both routes look names up in tables. Nothing from a request is ever part of a path.

export function programRoute({ files, programSent }: Context): Route {
  return ({ request, response, segments: [name = ""], refuse }) => {
    const program = files.programs.get(name);
    if (!program) {
      refuse(404, "not-found", "There is no such boot program.");
      return;
    }
    sendProgram(request, response, name, program);
    const isWholeFile = request.method === "GET" && response.statusCode === 200;
    if (isWholeFile) programSent(name, request.socket.remoteAddress ?? "");
  };
}

export function environmentRoute({ files, environments }: Context, store: AssetStore): Route {
  return async ({ request, response, segments: [name = "", file], refuse }) => {
    const missing = (): void => refuse(404, "not-found", "There is no such Environment, or it has no such file.");
    if (file !== kernelName && file !== initrdName) {
      missing();
      return;
    }

    if (isAgentName(name)) {
      const folder = files.agents.get(name);
      if (!folder || !(await sendFile(request, response, join(folder, file)))) missing();
      return;
    }
    const environment = /^[a-z\d.-]+$/.test(name) ? environments.get(name) : undefined;
    const asset = environment && assetsOf(environment)[file === kernelName ? "kernel" : "initrd"];
    if (!asset) {
      missing();
      return;
    }
    // The script may have come from another replica, which has the file already.
    const patience = AbortSignal.timeout(downloadWaitMs);
    let state = await store.awaited(asset, patience);
    if (state.state === "ready") {
      if (await sendFile(request, response, state.path)) return;
      store.lost(asset);
      state = await store.awaited(asset, patience);
      if (state.state === "ready" && (await sendFile(request, response, state.path))) return;
    }
    // After a 404 the bootstrap script gives up. After anything else it asks again.
    if (state.state === "fetching") refuse(503, "asset-not-ready", "This file is still being fetched. Try again.");
    else refuse(404, "asset-not-ready", "This file has not been fetched. The Environment's status says why.");
  };
}
