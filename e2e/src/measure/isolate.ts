import { spawn } from "node:child_process";
import { once } from "node:events";
import { ISOLATE, withoutProxies } from "../lab/isolation.ts";

const MARK = "INGOT_ISOLATED";

export const isIsolated = (): boolean => process.env[MARK] === "1";

/** Runs this program again, in namespaces that have only a loopback interface. Gives its exit code. */
export async function runIsolated(): Promise<number> {
  const child = spawn("setpriv", [...ISOLATE, process.execPath, ...process.execArgv, ...process.argv.slice(1)], {
    env: { ...withoutProxies(process.env), [MARK]: "1" },
    stdio: ["ignore", "inherit", "inherit"],
  });
  const [code] = (await once(child, "exit")) as [number | null];
  return code ?? 1;
}
