import type { PowerRequest } from "@ingot/api";
import { identityFault } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { bootOnceFor, bootSourceOf } from "./boot-once.ts";
import { liveRequest } from "./decide.ts";
import { PowerFault } from "./fault.ts";
import { inspectOnRequest } from "./inspection.ts";
import { permitFor, publish, type Job } from "./job.ts";
import type { PowerSwitch } from "./power-switch.ts";
import { shutDown } from "./shutdown.ts";
import { writeStatus, type Change } from "./status.ts";

/** Returns what is to be recorded beside the power. */
export async function carryOut(job: Job, power: PowerSwitch, { action, number }: PowerRequest): Promise<Change> {
  const permit = permitFor(job);
  const reading = await power.read();
  if (liveRequest(job.machine)?.barred) {
    const why = identityFault(job.machine)?.message ?? "Ask again once the Server has its spec.hardware.";
    throw new PowerFault("NotIdentified", `It is not known which machine this would switch. ${why}`);
  }
  switch (action) {
    case "read":
      power.settled();
      return {};
    case "off":
      // A machine that hangs on its way down says "changing" for ever, and this is the way out.
      if (reading === "off") return {};
      await power.turn("off", { permit });
      publish(job, Step.POWERED_OFF, "Switched off by its BMC");
      return {};
    case "on":
      if (power.settled() === "on") return {};
      await power.turn("on", { permit, boot: bootOnceFor(job) });
      publish(job, Step.POWERED_ON, `Switched on, to boot from ${bootSourceOf(job)}`);
      return {};
    case "cycle":
      await cycle(job, power, number);
      return {};
    case "shutdown":
      await shutDown(job, power, number);
      return {};
    case "locate":
    case "unlocate":
      await power.command(permit, (bmc) => bmc.setLocator(action === "locate"));
      return {};
    case "inspect":
      await permit();
      return { outOfBand: await inspectOnRequest(job, power) };
  }
}

async function cycle(job: Job, power: PowerSwitch, number: number): Promise<void> {
  const { station } = job;
  const permit = permitFor(job);
  const boot = bootOnceFor(job);
  const server = await permit();
  if ((server.status?.powerControl?.claimed ?? 0) < number) {
    job.machine = { ...job.machine, server: await writeStatus(job.context.kube, server, { claimed: number }) };
    station.ownCycle = number;
  }

  // Under another replica's claim, a machine that is on may be on again already, so it is left running.
  const stops = station.ownCycle === number && power.lastRead !== "off";
  if (stops) await power.turn("off", { permit, boot });
  station.ownCycle = undefined;
  if (power.settled() === "on") return;
  await power.turn("on", { permit, boot, bootIsSet: stops });
  if (stops) publish(job, Step.POWER_CYCLED, `Restarted, to boot from ${bootSourceOf(job)}`);
  else publish(job, Step.POWERED_ON, `Switched on, to boot from ${bootSourceOf(job)}`);
}

export async function poll(job: Job, power: PowerSwitch): Promise<void> {
  await power.read();
  if (power.settled() === "on" || job.context.flags.observeOnly || !liveRequest(job.machine)?.keepOn) return;
  await power.turn("on", { permit: permitFor(job), boot: bootOnceFor(job) });
  publish(job, Step.POWERED_ON, "Switched on again: it is in use, and was found off");
}
