import { setTimeout as sleep } from "node:timers/promises";
import { servers } from "@ingot/api";
import { eventually, findProgram } from "@ingot/local-cluster";
import type { Stack } from "@ingot/stack";
import { type BmcFarm, startBmcFarm } from "../../measure/bmc-farm.ts";
import { startKnownServers } from "../../measure/known-servers.ts";
import { timed } from "../../measure/usage.ts";
import { type Benchmark, type Figure, inTurn, progress, repeats } from "../benchmark.ts";
import { startDeadBmcs } from "./dead.ts";
import { ipmitoolCpuMs } from "./ipmitool.ts";

/** An IPMI BMC is given up, and its error written, after 21 s. This takes that in. */
const withDeadSeconds = 26;

interface Rig {
  stack: Stack;
  farm: BmcFarm;
  bmcs: number;
}

type Polling = Record<"reads" | "logins" | "bmcsRead" | "seconds" | "cpuMs", number>;

/** Watches the service poll. Its CPU time is that of the whole process, Leases and watches included. */
async function watch({ stack, farm }: Rig, seconds: number): Promise<Polling> {
  const before = await farm.counts();
  const run = await timed({ service: stack.services["power-service"].pid }, () => sleep(seconds * 1000));
  const after = await farm.counts();
  const [reads, logins] = [after.reads - before.reads, after.logins - before.logins];
  if (reads === 0 || after.refusedLogins + after.changes > 0) throw new Error(`The BMCs saw ${JSON.stringify(after)}.`);
  return {
    reads,
    logins,
    bmcsRead: after.bmcsRead,
    seconds: run.seconds,
    cpuMs: (run.cpuSeconds.service * 1000) / reads,
  };
}

async function pollEvery({ stack, farm }: Rig, interval: string): Promise<void> {
  const service = stack.services["power-service"];
  await service.stop();
  const { logins } = await farm.counts();
  await service.start({ "power-poll-interval": interval });
  await eventually(
    async () => {
      if ((await farm.counts()).logins === logins) throw new Error("power-service has not begun to poll.");
    },
    { timeout: 120_000 },
  );
}

/** Throws unless every live BMC is on record as off, with no error. Gives the number of Servers that have one. */
async function checkStatuses({ stack, bmcs }: Rig): Promise<number> {
  const all = await stack.kube.list(servers);
  const good = all.filter(({ status }) => status?.power === "off" && !status.powerControl?.error).length;
  if (good !== bmcs) throw new Error(`Of ${bmcs} BMCs, ${good} are well.`);
  return all.filter(({ status }) => status?.powerControl?.error).length;
}

/** Polls as fast as the service can, so that whatever the dead BMCs take is missing from the others. */
async function besideDeadBmcs(rig: Rig, count: number): Promise<{ keptCpuMs: number[]; figure: Figure }> {
  await using dead = await startDeadBmcs(rig.stack.kube, rig.bmcs, count);
  const { logins } = await rig.farm.counts();
  await pollEvery(rig, "100ms");
  await eventually(
    async () => {
      if ((await rig.farm.counts()).logins < logins + rig.bmcs) throw new Error("Not every BMC has a session yet.");
    },
    { timeout: 300_000 },
  );
  await sleep(3000);

  progress(`Polling without a pause: alone, beside ${count} dead BMCs, and alone again`);
  const before = await watch(rig, 6);
  await dead.add();
  const beside = await watch(rig, withDeadSeconds);
  if (beside.bmcsRead !== rig.bmcs) throw new Error(`Beside dead BMCs, only ${beside.bmcsRead} live ones were read.`);
  if ((await checkStatuses(rig)) === 0) throw new Error("No dead BMC was reported as such.");
  await dead.remove();
  await sleep(1000);
  const after = await watch(rig, 6);

  const roundMs = (seconds: number, reads: number): number[] => [(seconds * 1000 * rig.bmcs) / reads];
  return {
    keptCpuMs: [before.cpuMs, after.cpuMs],
    figure: {
      name: `time to read them all, beside ${count} dead`,
      unit: "ms",
      samples: roundMs(beside.seconds, beside.reads),
      peer: { name: "none dead", samples: roundMs(before.seconds + after.seconds, before.reads + after.reads) },
      target: { under: 1.1 },
    },
  };
}

export const benchmark: Benchmark<"bmcs" | "sample" | "dead" | "interval"> = {
  summary: "power-service reads the power of every BMC, beside one ipmitool call for each of a sample",
  sizes: {
    bmcs: { default: 1000, description: "IPMI BMCs that answer" },
    sample: { default: 50, description: "How many of them ipmitool reads in a round" },
    dead: { default: 200, description: "Silent BMCs that are added; 0 leaves that part out", least: 0 },
    // From 6 s up a poll does the same work as at the default, since the session has been closed meanwhile.
    interval: { default: 10, description: "Seconds between polls, and of a round; 300 in production", least: 6 },
    repeats: repeats(3),
  },
  prepare: () => findProgram("ipmitool"),

  async run({ bmcs, sample, dead, interval, repeats: times }) {
    await using known = await startKnownServers(bmcs, { services: [] });
    const addresses = known.servers.map(({ bmc }) => ({ ...bmc, password: bmc.pass }));
    await using farm = await startBmcFarm(addresses);
    const rig = { stack: known.stack, farm, bmcs };

    progress("The first poll of each BMC");
    await pollEvery(rig, `${interval}s`);
    const first = await watch(rig, interval);
    const { ours, ipmitool } = await inTurn(
      {
        async ours() {
          const { reads, logins, cpuMs } = await watch(rig, interval);
          if (logins < 0.9 * reads) throw new Error(`${reads} reads took only ${logins} logins.`);
          return cpuMs;
        },
        ipmitool: () => ipmitoolCpuMs(addresses.slice(0, sample)),
      },
      { times },
    );
    await checkStatuses(rig);
    const hurried = dead > 0 ? await besideDeadBmcs(rig, dead) : undefined;
    await known.stack.services["power-service"].stop();

    const cpu = { unit: "ms", peer: { name: `ipmitool, ${Math.min(sample, bmcs)} calls a round`, samples: ipmitool } };
    return [
      { name: "CPU a read, with login and logout", ...cpu, samples: ours, target: { atMost: 1 / 50 } },
      { name: "the first after a start, with its Secret", ...cpu, samples: [first.cpuMs] },
      ...(hurried ? [{ name: "on a kept session", ...cpu, samples: hurried.keptCpuMs }, hurried.figure] : []),
    ];
  },
};
