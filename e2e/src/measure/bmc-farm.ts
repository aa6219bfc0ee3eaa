import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export interface FarmBmc {
  /** IPMI unless set. Redfish has a self-signed certificate, and the management API no login. */
  driver?: "ipmi" | "redfish" | "management-api";
  host: string;
  port: number;
  user: string;
  password: string;
  /** Its machine is off unless this is set. */
  on?: boolean;
  /** It takes packets and connections, and answers nothing. */
  dead?: boolean;
}

/** What the BMCs were asked since they started. */
export interface FarmCounts {
  /** Power reads. */
  reads: number;
  /** BMCs whose power was read since the last count. */
  bmcsRead: number;
  logins: number;
  refusedLogins: number;
  /** Commands that alter a machine or a BMC. */
  changes: number;
}

export interface BmcFarm extends AsyncDisposable {
  pid: number;
  counts(): Promise<FarmCounts>;
}

/** Simulated BMCs with no machines behind them, in a process of their own. Each takes one file descriptor. */
export async function startBmcFarm(bmcs: readonly FarmBmc[]): Promise<BmcFarm> {
  const child = fork(join(import.meta.dirname, "bmc-farm-process.ts"), { execArgv: [], stdio: [0, 2, 2, "ipc"] });
  const exited = once(child, "exit");
  const ended = exited.then(() => Promise.reject(new Error("The simulated BMCs have ended. Their error is above.")));
  ended.catch(() => undefined);

  async function ask(message: object): Promise<FarmCounts> {
    child.send(message, () => undefined);
    const [counts] = (await Promise.race([once(child, "message"), ended])) as [FarmCounts];
    return counts;
  }

  await ask(bmcs);
  return {
    pid: child.pid ?? 0,
    counts: () => ask([]),
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
    },
  };
}
