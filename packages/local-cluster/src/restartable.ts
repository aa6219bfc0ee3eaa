import { startProcess, type ProcessOptions, type RunningProcess } from "./process.ts";

interface Restartable {
  /** Resolves once it is ready. Starting a server that runs only waits for that. */
  start: () => Promise<void>;
  stop: () => Promise<void>;
  /** As a crash would. */
  kill: () => Promise<void>;
  isRunning: () => Promise<boolean>;
  pid: () => number;
}

/** A server that can be stopped and started again. `options` is read at each start. */
export function restartable(
  options: ProcessOptions & { grace?: number; beforeStart?: () => void },
  probe: () => Promise<void>,
): Restartable {
  let latest: RunningProcess | undefined;
  // One that is ending still holds its sockets.
  const untilSettled = async (): Promise<void> => {
    if (latest?.state() === "ending") await latest.exited;
  };
  return {
    async start() {
      await untilSettled();
      if (!latest || latest.state() === "ended") {
        options.beforeStart?.();
        latest = startProcess(options);
      }
      await latest.ready(probe);
    },
    async stop() {
      await latest?.stop({ grace: options.grace });
    },
    async kill() {
      await latest?.stop({ grace: 0 });
    },
    async isRunning() {
      await untilSettled();
      return latest !== undefined && latest.state() !== "ended";
    },
    pid() {
      if (!latest) throw new Error(`${options.name} has not been started.`);
      return latest.pid;
    },
  };
}
