import { finalizers, servers } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { done, findCondition, recheckIn, setConditions, timestamp, type Controller, type Outcome } from "@ingot/kube";
import { advance, afterBootCheck, hasTerms, recordsOf, serverConditionTypes, statusOf } from "@ingot/lifecycle";
import type { Advance, Machine, Policy } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { moment, type Context } from "../context.ts";
import { bootedEnvironment } from "./boot-check.ts";
import { commit } from "./commit.ts";
import { donorsIn } from "./lookups.ts";
import { cachedPolicy, freshPolicy } from "./policy.ts";

/** Decides again on an uncached read, since a record can lead to a wipe, a restart or a hand-out. */
async function changeRecords(context: Context, name: string, warmFor: string | undefined): Promise<void> {
  const machine = await readMachine(context.kube, name);
  if (!machine) return;
  const { server } = machine;
  const decide = (policy: Policy): Advance =>
    advance(machine, { ...policy, warmFor }, moment(), donorsIn(context.fleet, server));
  const step = decide(cachedPolicy(context));
  if (step.kind === "check-boot") {
    const booted = await bootedEnvironment(context, server, step.holder);
    await commit(context, server, afterBootCheck(step.holder, booted, context.policy, new Date()));
  }
  if (step.kind !== "change") return;
  if (step.outcome.kind !== "wipe-ordered") return commit(context, server, step);

  const order = async (): Promise<void> => {
    const confirmed = decide(await freshPolicy(context));
    if (confirmed.kind === "change") await commit(context, server, confirmed);
  };
  await (context.releaseLimit && step.outcome.cause === "Released" ? context.releaseLimit.inTurn(order) : order());
}

const isInService = (phase: string | undefined): boolean => phase === "Provisioning" || phase === "Provisioned";

async function writeStatus({ kube, fleet, timeline, metrics, log, policy }: Context, machine: Machine): Promise<void> {
  const { server } = machine;
  const { conditions: wanted, ...status } = statusOf(machine, fleet.twinsOf(server), policy.observeOnly);
  const isKept = (type: string): boolean =>
    !serverConditionTypes.includes(type) || wanted.some((each) => each.type === type);
  const conditions = setConditions(server.status?.conditions, wanted).filter(({ type }) => isKept(type));
  const entered = status.phase !== server.status?.phase;
  const phaseSince = (entered ? undefined : server.status?.phaseSince) ?? timestamp();
  await kube.updateStatus(servers, server, { ...status, phaseSince, conditions });
  log.debug({ server: server.metadata.name, phase: status.phase, reason: wanted[0]?.reason }, "Assessed a Server");

  const { reason, message } = findCondition(conditions, "ObserveOnly") ?? {};
  if (reason?.startsWith("Would") && reason !== findCondition(server.status?.conditions, "ObserveOnly")?.reason) {
    log.info({ server: server.metadata.name, reason }, message);
  }
  const { holder } = recordsOf(server);
  if (holder?.adopted && isInService(status.phase) && !isInService(server.status?.phase)) {
    const { owner, allocation } = holder;
    timeline.publish({ server: server.metadata.name, step: Step.ADOPTED, detail: owner, allocation });
  }
  if (entered) {
    metrics.phaseEnded(server);
    const warning = status.phase === "Quarantined" || status.phase === "Held";
    const detail = warning ? `${status.phase}: ${wanted[0]?.message ?? ""}` : status.phase;
    timeline.publish({ server: server.metadata.name, step: Step.PHASE_CHANGED, detail, warning });
  }
}

/** Every write comes back through the cache as a change, so one step a pass is enough. */
async function reconcile(context: Context, name: string): Promise<Outcome> {
  const { kube, fleet } = context;
  const machine = fleet.machine(name);
  if (!machine) return done;
  const { server, binding } = machine;

  if (server.metadata.deletionTimestamp && !binding) {
    const fresh = await readMachine(kube, name);
    if (fresh && !fresh.binding) await kube.removeFinalizer(servers, server, finalizers.server);
    return done;
  }
  if (!server.metadata.deletionTimestamp && (await kube.addFinalizer(servers, server, finalizers.server)) !== server) {
    return done;
  }

  const warmFor = context.warm.placeOf(name);
  const step = advance(machine, { ...cachedPolicy(context), warmFor }, moment(), donorsIn(fleet, server));
  if (step.kind === "change" || step.kind === "check-boot") {
    await changeRecords(context, name, warmFor);
    return done;
  }
  await writeStatus(context, machine);
  return step.kind === "wait" ? recheckIn(step.forMs) : done;
}

export function serverController(context: Context): Controller {
  const { fleet, locks } = context;
  const controller = context.controller({
    name: "servers",
    concurrency: 16,
    reconcile: (name) => locks.run(name, () => reconcile(context, name)),
  });
  fleet.onChange((name) => controller.enqueue(name));
  context.warm.onWanted((name) => controller.enqueue(name));
  // A Server that comes or goes changes what its twins' conditions say.
  fleet.servers.onChange((now, before) => {
    if (now && before && now.metadata.generation === before.metadata.generation) return;
    for (const server of [now, before])
      for (const twin of server ? fleet.twinsOf(server) : []) controller.enqueue(twin);
  });
  context.classes.onChange((now, before) => {
    if (now?.metadata.generation === before?.metadata.generation) return;
    const concernsAll = now !== undefined && (hasTerms(now) || now.spec.attestation !== undefined);
    for (const server of fleet.servers.values()) {
      const { terms, attestation } = recordsOf(server);
      if (concernsAll || terms || attestation) controller.enqueue(server.metadata.name);
    }
  });
  return controller;
}
