import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { restartable } from "@ingot/local-cluster";
import type { Flags, ServiceName } from "./options.ts";

export interface ServiceProcess {
  /** The host:port of /healthz, /readyz and /metrics. */
  readonly health: string;
  /** The path of its log, which every start appends to. */
  readonly log: string;
  /** Whether it has been ready at least once. */
  readonly wasStarted: boolean;
  /** The pid of the latest start. */
  readonly pid: number;
  /** Resolves once it is ready. `flags` are laid over the earlier ones and stay; they need a stopped service. */
  start(flags?: Flags): Promise<void>;
  /** Sends SIGTERM and waits for the end. */
  stop(): Promise<void>;
  /** Sends SIGKILL, as a crash would, and waits for the end. */
  kill(): Promise<void>;
}

/** The file to run: the bundle, or the source if INGOT_RUN_SOURCE is 1. The console's pages exist only once built. */
export function entryOf(name: ServiceName): string {
  const file = process.env.INGOT_RUN_SOURCE === "1" && name !== "console" ? "src/main.ts" : "dist/main.js";
  // Searches upwards, because this code runs both from its source and from bundles at other depths.
  for (let dir = import.meta.dirname; dir !== dirname(dir); dir = dirname(dir)) {
    const path = join(dir, "services", name, file);
    if (existsSync(path)) return path;
  }
  throw new Error(`Cannot find services/${name}/${file}. Run "npm run build" in Ingot's checkout.`);
}

function environment(): NodeJS.ProcessEnv {
  // Every flag is also an INGOT_ variable, and one that is meant for a real installation must not steer these.
  const inherited = Object.keys(process.env).filter((name) => name.startsWith("INGOT_"));
  return Object.fromEntries(inherited.map((name) => [name, undefined]));
}

export function serviceProcess(name: ServiceName, initialFlags: Flags, logDir: string): ServiceProcess {
  const log = join(logDir, `${name}.log`);
  let flags = initialFlags;
  let wasStarted = false;

  const health = (): string => String(flags["health-addr"]).replace(/^(?:0\.0\.0\.0)?:/, "127.0.0.1:");

  async function isReady(): Promise<void> {
    const response = await fetch(`http://${health()}/readyz`, { signal: AbortSignal.timeout(5000) });
    const text = await response.text();
    if (!response.ok) throw new Error(text.trim());
  }

  const server = restartable(
    {
      name,
      command: process.execPath,
      get args() {
        return [entryOf(name), ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`)];
      },
      get env() {
        return environment();
      },
      log,
    },
    isReady,
  );

  return {
    log,
    get health() {
      return health();
    },
    get wasStarted() {
      return wasStarted;
    },
    get pid() {
      return server.pid();
    },
    async start(changes) {
      if (changes && (await server.isRunning())) {
        throw new Error(`${name} is running. Stop it before changing its flags.`);
      }
      flags = { ...flags, ...changes };
      await server.start();
      wasStarted = true;
    },
    stop: server.stop,
    kill: server.kill,
  };
}
