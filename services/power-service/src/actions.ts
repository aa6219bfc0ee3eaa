import type { PowerRequest, Server } from "@ingot/api";
import type { PxeMode } from "@ingot/bmc";
import { readMachine } from "@ingot/fleet";
import { allocationOf, type Machine } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { targetOf } from "./access.ts";
import type { Context } from "./context.ts";
import { liveRequest } from "./decide.ts";
import type { PowerSwitch } from "./power-switch.ts";
import type { Station } from "./station.ts";
import { writeStatus } from "./status.ts";

/** The cache was behind, or things have changed since: the command must not be sent. */
export class Withdrawn extends Error {
  override readonly name = "Withdrawn";
}

/** One visit to one BMC. */
export interface Job {
  context: Context;
  station: Station;
  /** Kept up to date with this visit's own writes. */
  machine: Machine;
  signal: AbortSignal;
}

export function publish({ context, machine }: Job, step: Step, detail: string): void {
  const { server, binding } = machine;
  const report = { server: server.metadata.name, detail, allocation: binding && allocationOf(binding) };
  const warning = step === Step.POWER_FAILED;
  context.log[warning ? "warn" : "info"]({ server: report.server }, detail);
  context.timeline.publish({ ...report, step, warning });
}

/** The check that comes before every command: this very request still stands, on this very BMC. */
function permitFor({ context, station, machine, signal }: Job): () => Promise<Server> {
  const expected = liveRequest(machine);
  return async () => {
    const fresh = await readMachine(context.kube, machine.server.metadata.name, signal);
    const request = fresh && targetOf(fresh.server) === station.target ? liveRequest(fresh) : undefined;
    if (!fresh || !request || request.number !== expected?.number || request.done !== expected.done) {
      throw new Withdrawn();
    }
    return fresh.server;
  };
}

function pxeModeOf({ context, machine }: Job): PxeMode {
  const { pxeMode } = machine.server.spec;
  return pxeMode === "bios" || pxeMode === "uefi" ? pxeMode : context.flags.ipmiPxeMethod;
}

export async function carryOut(job: Job, power: PowerSwitch, { action, number }: PowerRequest): Promise<void> {
  const permit = permitFor(job);
  const isOn = (await power.read()) === "on";
  switch (action) {
    case "read":
      return;
    case "off":
      if (!isOn) return;
      await power.turn("off", { permit });
      publish(job, Step.POWERED_OFF, "Switched off by its BMC");
      return;
    case "on":
      if (isOn) return;
      await power.turn("on", { permit, pxe: pxeModeOf(job) });
      publish(job, Step.POWERED_ON, "Switched on, to boot from the network");
      return;
    case "cycle":
      return cycle(job, power, number);
  }
}

async function cycle(job: Job, power: PowerSwitch, number: number): Promise<void> {
  const { station } = job;
  const permit = permitFor(job);
  const pxe = pxeModeOf(job);
  const server = await permit();
  if ((server.status?.powerControl?.claimed ?? 0) < number) {
    job.machine = { ...job.machine, server: await writeStatus(job.context.kube, server, { claimed: number }) };
    station.ownCycle = number;
  }

  // Under another replica's claim, a machine that is on may be on again already, so it is left running.
  const stops = station.ownCycle === number && power.lastRead === "on";
  if (stops) await power.turn("off", { permit, pxe });
  station.ownCycle = undefined;
  if (power.lastRead === "on") return;
  await power.turn("on", { permit, pxe, pxeIsSet: stops });
  if (stops) publish(job, Step.POWER_CYCLED, "Restarted, to boot from the network");
  else publish(job, Step.POWERED_ON, "Switched on, to boot from the network");
}

export async function poll(job: Job, power: PowerSwitch): Promise<void> {
  if ((await power.read()) === "on" || job.context.flags.observeOnly || !liveRequest(job.machine)?.keepOn) return;
  await power.turn("on", { permit: permitFor(job), pxe: pxeModeOf(job) });
  publish(job, Step.POWERED_ON, "Switched on again: it is in use, and was found off");
}
