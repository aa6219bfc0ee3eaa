import { startProcess, type ProcessOptions, type RunningProcess } from "./process.ts";

interface Restartable {
  /** Resolves once it is ready. Starting a server that runs only waits for that. */
  start: () => Promise<void>;
  stop: () => Promise<void>;
  pid: () => number;
}

/** A server that can be stopped and started again with the same arguments. */
export function restartable(
  options: ProcessOptions & { grace?: number; beforeStart?: () => void },
  probe: () => Promise<void>,
): Restartable {
  let latest: RunningProcess | undefined;
  return {
    async start() {
      if (latest?.state() === "ending") await latest.exited;
      if (!latest || latest.state() === "ended") {
        options.beforeStart?.();
        latest = startProcess(options);
      }
      await latest.ready(probe);
    },
    async stop() {
      await latest?.stop({ grace: options.grace });
    },
    pid() {
      if (!latest) throw new Error(`${options.name} has not been started.`);
      return latest.pid;
    },
  };
}
