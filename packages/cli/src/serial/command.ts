import { constants } from "node:os";
import { BmcError } from "@ingot/bmc";
import { openSerialConsole } from "@ingot/bmc-access";
import { type ClusterOptions, withCluster } from "../cluster.ts";
import { findServer } from "../find-server.ts";
import { attach, type AttachOptions } from "./attach.ts";

export interface SerialOptions extends ClusterOptions, AttachOptions {
  takeOver?: boolean;
}

/** Gives the exit code. */
export async function runSerialConsole(word: string, options: SerialOptions): Promise<number> {
  const stop = new AbortController();
  let code = 0;
  try {
    const { server, opened } = await withCluster(options, async (kube) => {
      const server = await findServer(kube, word);
      // From here on the BMC must be told, or it keeps the console from others until the session times out.
      for (const name of ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const) {
        process.on(name, () => {
          code = 128 + constants.signals[name];
          stop.abort();
        });
      }
      const takeOver = options.takeOver === true;
      return { server, opened: await openSerialConsole(kube, server, { takeOver, signal: stop.signal }) };
    });
    await using serial = opened;
    const power = server.status?.power === "off" ? " It was off when last seen, and then takes no input." : "";
    console.error(`Connected to ${server.metadata.name}.${power}`);
    await attach(serial, options, stop.signal);
  } catch (error) {
    if (stop.signal.aborted) return code;
    if (!(error instanceof BmcError) || error.reason !== "ConsoleInUse" || options.takeOver) throw error;
    throw new Error(`${error.message} To do that, add --take-over.`, { cause: error });
  }
  return code;
}
