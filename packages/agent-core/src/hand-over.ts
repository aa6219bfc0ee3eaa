import { json } from "node:stream/consumers";
import { findKernel } from "@ingot/disk-image";
import type { HandOver } from "@ingot/proto";
import { parseSmbios } from "@ingot/smbios";
import type { Agent } from "./agent.ts";
import { askBootService, fileOnBootService } from "./boot-service.ts";
import type { Kexec } from "./host.ts";
import { messageOf } from "./text.ts";
import { backOff } from "./timing.ts";

/** boot-service hears of a hand-out by a watch of its own, which may be behind agent-api's. */
const QUESTIONS = 6;

interface EnvironmentBoot {
  kernel: string;
  initrd?: string;
  commandLine: string;
}

async function askWhatToBoot(agent: Agent, signal: AbortSignal): Promise<EnvironmentBoot> {
  const { host, args, timing } = agent;
  const { uuid, serialNumber: serial } = parseSmbios((await host.smbios()) ?? new Uint8Array()).system;
  const ifname = args.bootVlan ? `net0-${args.bootVlan}` : "net0";
  const query = new URLSearchParams({ uuid, mac: args.bootMac, serial, hostname: await host.hostname(), ifname });
  for (let failures = 0; ; failures++) {
    try {
      await using answer = await askBootService(agent, `/kexec?${query.toString()}`, signal);
      return (await json(answer.body)) as EnvironmentBoot;
    } catch (cause) {
      if (failures + 1 >= QUESTIONS) throw new Error(`boot-service names no kernel: ${messageOf(cause)}`, { cause });
    }
    await backOff(failures, timing, signal);
  }
}

async function loadEnvironment(agent: Agent, kexec: Kexec, signal: AbortSignal): Promise<void> {
  const { kernel, initrd, commandLine } = await askWhatToBoot(agent, signal);
  if (commandLine.includes("${"))
    throw new Error("the kernel arguments have a variable that only a boot loader fills in");
  const fetch = (path: string): AsyncIterable<Uint8Array> => fileOnBootService(agent, path, signal)(0);
  await kexec.load({ kernel: fetch(kernel), initrds: initrd ? [fetch(initrd)] : [], commandLine });
}

async function loadInstalled({ written }: Agent, kexec: Kexec, install: string): Promise<void> {
  if (written?.install !== install) throw new Error("the system was installed before this boot");
  // kexec would start it all the same, and the fault would wait for the first power cut.
  if (written.warning) throw new Error(`a restart must show whether the disk boots. ${written.warning}`);
  for (const volume of (await written.disk.volumes?.()) ?? []) {
    const isLoaded = await volume.browse(async (files) => {
      const found = await findKernel(files);
      if (!found) return false;
      const initrds = found.initrds.map((path) => files.read(path));
      await kexec.load({ kernel: files.read(found.kernel), initrds, commandLine: found.commandLine });
      return true;
    });
    if (isLoaded) return;
  }
  throw new Error("no partition has a boot menu that plainly names its kernel");
}

/** Starts what the machine is due to run, without the firmware if that can be done. */
export async function handOver(agent: Agent, { installId }: HandOver, signal: AbortSignal): Promise<void> {
  const { kexec } = agent.host;
  try {
    if (!kexec) throw new Error("this machine has none");
    await (installId ? loadInstalled(agent, kexec, installId) : loadEnvironment(agent, kexec, signal));
  } catch (error) {
    signal.throwIfAborted();
    agent.reboot(`kexec cannot be used: ${messageOf(error)}`);
    return;
  }
  signal.throwIfAborted();
  agent.startKernel();
}
