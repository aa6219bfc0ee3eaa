// Sidero's stock agent takes its one order at registration, cannot look at disks, and reports only that it is done.
import type { WipedDisk } from "@ingot/api";
import { bootTarget } from "./boot.ts";
import { recordInspection } from "./orders.ts";
import { recordsOf, type Attempt, type RecordChange } from "./records.ts";
import { assess, isPaused, type Machine } from "./situation.ts";
import { beginWipe, reportWipe, running, type AttemptRef, type Refusal, type Verdict } from "./wipe.ts";

/** Its finding on every machine. As with any finding, the disks are then wiped only if someone asks. */
export const uninspected = "disks that it cannot inspect, being Sidero's stock agent";

/** It sets up the BMC after its report, which takes seconds. */
const bmcSetupMs = 60_000;

/** How long it repeats a call that got no answer. */
const retryMs = 5 * 60_000;

/** Whether the machine has any business running an agent. The stock one has no token to show that with. */
export function isDueInAgent(machine: Machine): boolean {
  return !machine.binding && bootTarget(machine) === "agent";
}

/** Lets a clean machine come to rest, if it was waiting for the stock agent to set up its BMC. */
export function endBmcSetup({ server }: Machine): RecordChange {
  const { clean } = recordsOf(server);
  return clean?.bmcUntil ? { clean: { ...clean, bmcUntil: undefined } } : {};
}

interface Offer {
  /** A fresh id. */
  run: string;
  /** For a Server whose policy names no method. */
  quick: boolean;
  setUpBmc: boolean;
}

/** What to record when the stock agent registers. It is told to wipe exactly if the change has an attempt of its. */
export function meetStockAgent(machine: Machine, { run, quick, setUpBmc }: Offer, now: Date): RecordChange {
  const { server } = machine;
  const situation = assess(machine);
  // It restarts after every wipe, and may be back before the power is off.
  if (situation.state === "clean" || situation.state === "reserved") return endBmcSetup(machine);
  if (situation.state !== "wiping" || situation.order.cause === "FoundBlank") {
    return recordInspection(machine, recordsOf(server).inspection?.found ?? uninspected);
  }

  const offer = { agent: "stock", defaultMethod: quick ? "quick" : "zero" } as const;
  const verdict = beginWipe(machine, { order: situation.order.id, run }, offer, now);
  if (verdict.kind === "refused" || !verdict.change.attempt) return {};
  const { plan } = verdict.change.attempt;
  if (!plan) return verdict.change;
  // A BMC address whose login never followed would take the place of a management API that works.
  const stock = {
    quick: plan.method === "quick",
    setUpBmc: setUpBmc && !server.spec.bmc && !server.spec.managementApi,
  };
  return { attempt: { ...verdict.change.attempt, stock } };
}

/** The attempt under way, if it is the stock agent's. */
export function stockAttempt(
  machine: Machine,
): Refusal | { kind: "running"; ref: AttemptRef; stock: NonNullable<Attempt["stock"]> } {
  const { attempt } = recordsOf(machine.server);
  if (!attempt?.stock) {
    return { kind: "refused", message: "The stock agent was not told to wipe this server. Boot it from the network." };
  }
  const ref = { order: attempt.order, run: attempt.run };
  const wipe = running(machine, ref);
  return wipe.kind === "refused" ? wipe : { kind: "running", ref, stock: attempt.stock };
}

/** Takes the stock agent's word for every disk that it listed when it was told to wipe. */
export function reportStockWipe(machine: Machine, now: Date): Verdict<{ failure: string | undefined }> {
  const { server, binding } = machine;
  // The answer to an earlier report may have been lost on its way.
  const { clean } = recordsOf(server);
  const isRepeat = clean?.stock && !binding && now.getTime() - Date.parse(clean.time) < retryMs;
  if (isRepeat) return { kind: "allowed", change: {}, failure: undefined };
  const attempt = stockAttempt(machine);
  if (attempt.kind === "refused") return attempt;

  const method = attempt.stock.quick ? "Quick" : "Zero";
  const time = now.toISOString();
  const disks = (server.spec.hardware?.storage?.devices ?? []).map(
    ({ deviceName = "", serialNumber, size }): WipedDisk => ({
      deviceName,
      serialNumber: serialNumber?.slice(0, 64).toWellFormed(),
      ...(size
        ? { outcome: "Wiped", method, time, reason: "NotReadBack" }
        : { outcome: "Skipped", reason: "ZeroSize" }),
    }),
  );
  const verdict = reportWipe(machine, attempt.ref, disks, now);
  if (verdict.kind === "refused" || !verdict.change.clean) return verdict;
  const awaitsBmc = attempt.stock.setUpBmc && !server.spec.bmc?.passFrom;
  const bmcUntil = awaitsBmc ? new Date(now.getTime() + bmcSetupMs).toISOString() : undefined;
  return { ...verdict, change: { ...verdict.change, clean: { ...verdict.change.clean, stock: true, bmcUntil } } };
}

/** Whether the stock agent was told to set up this machine's BMC, and its time for that is not over. */
export function maySetStockBmc(machine: Machine, now: Date): boolean {
  const situation = assess(machine);
  if (situation.state === "clean") {
    return !machine.binding && !isPaused(machine.server) && (situation.mark.bmcUntil ?? "") > now.toISOString();
  }
  const attempt = stockAttempt(machine);
  return attempt.kind === "running" && attempt.stock.setUpBmc && !machine.binding;
}
