import { type ActionName, type Server, servers } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { hasPowerControl, recordsOf } from "@ingot/lifecycle";
import { changeServer } from "@ingot/operations";
import { counted } from "@ingot/operations/text";
import { withCluster } from "../cluster.ts";
import { commandName } from "../command-name.ts";
import { forEach, note, reportFailure, subjectOfServer, type Target, targetsOf } from "./batch.ts";
import type { ChangeOptions } from "./change.ts";
import { doubtAbout, identify, obtainConsent } from "./consent.ts";
import { poll } from "./poll.ts";
import type { PowerAction } from "./power-words.ts";
import { Results } from "./results.ts";

export interface PowerOptions extends ChangeOptions {
  wait: boolean;
  timeout?: number;
}

const defaultTimeoutMs = 10 * 60_000;
const failingBmcMs = 20_000;

const outcomes: Record<ActionName, string> = {
  "power-on": "powered on",
  "power-off": "powered off",
  reboot: "power-cycled",
  shutdown: "shut down",
  "locator-on": "locator on",
  "locator-off": "locator off",
  inspect: "inspected",
};

const interruptions: Partial<Record<ActionName, string>> = {
  "power-off": "cuts the power of",
  reboot: "cuts the power of, and restarts,",
  shutdown: "shuts down",
};

async function askAbout(kube: Client, targets: Target[], interruption: string, options: PowerOptions): Promise<void> {
  const isInUse = ({ status }: Server): boolean => Boolean(status?.overrideCode);
  const use = (server: Server): string => {
    const { owner, phase = "new" } = server.status ?? {};
    if (!isInUse(server)) return phase;
    return owner ? `IN USE by ${owner}` : `${phase}, and MAY BE RUNNING somebody's system`;
  };
  const proposal = {
    heading: `This ${interruption} ${counted(targets.length, "server")}:`,
    lines: targets.map(({ server }) => `${identify(server)}: ${use(server)}`),
    doubt: targets.some(({ server }) => isInUse(server)) ? "this interrupts a server in use" : doubtAbout(targets),
  };
  await obtainConsent(kube, proposal, options);
}

function printPower(server: Server, results: Results): void {
  const subject = subjectOfServer(server);
  const { power = "unknown", powerControl } = server.status ?? {};
  if (!hasPowerControl(server)) reportFailure("Ingot has no login to a BMC for this machine.", subject);
  else if (powerControl?.error) reportFailure(powerControl.error.message, subject);
  else results.add(server, power);
}

/** `taken` is the Server as it was when the controller had taken the request. */
async function carriedOut(kube: Client, taken: Server, startedAt: number, { timeout }: PowerOptions): Promise<Server> {
  const id = recordsOf(taken).action?.id;
  let fault: string | undefined;
  let workedAt = startedAt;
  for await (const server of poll(kube, servers, taken, startedAt + (timeout ?? defaultTimeoutMs))) {
    if (!server) throw new Error("The Server was deleted meanwhile.");
    const { action } = recordsOf(server);
    if (!action || action.id !== id) throw new Error("Another request has taken this one's place.");
    if (action.state === "Done") return server;
    if (action.state === "Failed") throw new Error(action.message ?? `The action ${action.name} failed.`);

    const error = server.status?.powerControl?.error;
    if (error && !fault) note(`${subjectOfServer(server)}: waiting for its BMC (${error.reason})`);
    fault = error?.message;
    if (!fault) workedAt = performance.now();
    if (timeout === undefined && performance.now() - workedAt > failingBmcMs) break;
  }
  throw new Error(
    `${fault ?? "It was not done in time."} The request stands, and may still be carried out. ` +
      `See: ${commandName} why ${taken.metadata.name}`,
  );
}

export function power(words: string[], action: PowerAction, options: PowerOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const targets = await targetsOf(kube, words, options.selector);
    const chosen = targets.map(({ server }) => server);
    using results = new Results(words, options);
    if (action === "status") {
      for (const server of chosen) printPower(server, results);
      return;
    }
    const interruption = interruptions[action];
    if (interruption) await askAbout(kube, targets, interruption, options);
    if (options.dryRun) {
      for (const server of chosen) results.add(server, outcomes[action]);
      return;
    }

    // All are asked before any is waited for, since a shutdown takes minutes.
    const taken = await forEach(chosen, subjectOfServer, async ({ metadata, status }) => {
      // The code that was shown, so a server that has been claimed since the question refuses.
      const overrideCode = interruption && status?.overrideCode;
      const server = await changeServer(kube, metadata, { kind: "power", action, overrideCode });
      if (recordsOf(server).action?.name !== action) throw new Error("Another request has taken this one's place.");
      if (!options.wait) results.add(server, `${action} requested`);
      return server;
    });
    const startedAt = performance.now();
    await forEach(options.wait ? taken : [], subjectOfServer, async (server) => {
      results.add(await carriedOut(kube, server, startedAt, options), outcomes[action]);
    });
  });
}
