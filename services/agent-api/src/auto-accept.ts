import type { Hardware, Server } from "@ingot/api";
import type { Subject } from "@ingot/expression";
import { hardwareLabels, isPaused, recordsOf, type Machine, type RecordChange } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { Counter } from "prom-client";
import type { Context } from "./context.ts";

/** How long after its first boot a machine's switch may still get it accepted. */
const lateMs = 10 * 60_000;
const everyServer = "--auto-accept-servers";

/** The name of what accepts this machine, if anything does. Rules that fail for it are passed to `onFailure`. */
function acceptor({ flags }: Context, subject: Subject, onFailure?: (detail: string) => void): string | undefined {
  const rule = flags.autoAcceptRules?.find(({ name, expression }) => {
    const verdict = expression.test(subject);
    if (typeof verdict === "object") onFailure?.(`The auto-accept rule ${name} failed: ${verdict.failure}.`);
    return verdict === true;
  });
  return rule?.name ?? (flags.autoAcceptServers ? everyServer : undefined);
}

/** For a Server that is about to be created, and has no twin. */
export function firstAcceptor(context: Context, subject: Subject): { acceptedBy?: string; failures: string[] } {
  const failures: string[] = [];
  return { acceptedBy: acceptor(context, subject, (detail) => failures.push(detail)), failures };
}

/**
 * For a new Server whose links have just been reported. Only a rule that this report makes true counts, so that one
 * whose acceptance somebody took back stays so.
 */
export function lateAcceptance(
  context: Context,
  { server, binding }: Machine,
  hardware: Hardware,
): { by: string; records: RecordChange } | undefined {
  const { metadata, spec, status } = server;
  const { discovered, holder, wipe, clean } = recordsOf(server);
  const isNew = Date.now() - Date.parse(metadata.creationTimestamp) < lateMs;
  const hasHistory = [binding, holder, wipe, clean, status?.lastWipe, metadata.deletionTimestamp].some(Boolean);
  if (spec.accepted || !discovered || !isNew || hasHistory || isPaused(server)) return undefined;
  if (context.fleet.stale || context.fleet.twinsOf(server).length > 0 || acceptor(context, server)) return undefined;

  const labels = { ...metadata.labels, ...hardwareLabels(hardware) };
  const by = acceptor(context, { metadata: { ...metadata, labels }, spec: { hardware } });
  // With this record, acceptance would count as a person's, which wipes whatever the disks hold.
  return by === undefined ? undefined : { by, records: { discovered: null } };
}

export function acceptanceCounter({ metrics }: Pick<Context, "metrics">): Counter<"rule"> {
  return new Counter({
    name: "ingot_auto_accepted_total",
    help: "Servers that were accepted automatically, by rule.",
    labelNames: ["rule"],
    registers: [metrics],
  });
}

export function announceAcceptance({ timeline, log, accepted }: Context, { metadata }: Server, by: string): void {
  const detail = `By ${by === everyServer ? by : `the rule ${by}`}. It is wiped only if its disks are blank.`;
  timeline.publish({ server: metadata.name, step: Step.AUTO_ACCEPTED, detail });
  log.info({ server: metadata.name, rule: by }, "Accepted a Server automatically");
  accepted.inc({ rule: by });
}
