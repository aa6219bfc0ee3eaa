import { createHash } from "node:crypto";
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
  /** Known only for a sealed answer. */
  kernelSha512?: string;
  initrdSha512?: string;
}

async function askWhatToBoot(agent: Agent, signal: AbortSignal): Promise<EnvironmentBoot | { sealed: string }> {
  const { host, args, timing } = agent;
  const { uuid, serialNumber: serial } = parseSmbios((await host.smbios()) ?? new Uint8Array()).system;
  const ifname = args.bootVlan ? `net0-${args.bootVlan}` : "net0";
  const query = new URLSearchParams({ uuid, mac: args.bootMac, serial, hostname: await host.hostname(), ifname });
  for (let failures = 0; ; failures++) {
    try {
      await using answer = await askBootService(agent, `/kexec?${query.toString()}`, signal);
      return (await json(answer.body)) as EnvironmentBoot | { sealed: string };
    } catch (cause) {
      if (failures + 1 >= QUESTIONS) throw new Error(`boot-service names no kernel: ${messageOf(cause)}`, { cause });
    }
    await backOff(failures, timing, signal);
  }
}

/** Anybody on the way could have written an answer in the clear, so where a sealed one is due no other will do. */
async function whatToBoot(agent: Agent, isSealed: boolean, signal: AbortSignal): Promise<EnvironmentBoot> {
  const answer = await askWhatToBoot(agent, signal);
  if (!("sealed" in answer)) {
    if (isSealed) throw new Error("boot-service's answer is not sealed");
    return answer;
  }
  const sealed = Buffer.from(answer.sealed, "base64");
  return agent.session.call((client, options) => client.openBoot({ sealed }, options), signal);
}

async function* checked(file: AsyncIterable<Uint8Array>, sha512: string): AsyncGenerator<Uint8Array> {
  const hash = createHash("sha512");
  for await (const chunk of file) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest("hex") !== sha512) throw new Error("the kernel or initrd that arrived is not the Environment's");
}

async function loadEnvironment(agent: Agent, kexec: Kexec, isSealed: boolean, signal: AbortSignal): Promise<void> {
  const { kernel, initrd, commandLine, kernelSha512, initrdSha512 } = await whatToBoot(agent, isSealed, signal);
  if (commandLine.includes("${"))
    throw new Error("the kernel arguments have a variable that only a boot loader fills in");
  const fetch = (path: string, sha512: string | undefined): AsyncIterable<Uint8Array> => {
    const file = fileOnBootService(agent, path, signal)(0);
    return sha512 === undefined ? file : checked(file, sha512);
  };
  await kexec.load({
    kernel: fetch(kernel, kernelSha512),
    initrds: initrd ? [fetch(initrd, initrdSha512)] : [],
    commandLine,
  });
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
export async function handOver(agent: Agent, { installId, sealed }: HandOver, signal: AbortSignal): Promise<void> {
  const { kexec } = agent.host;
  try {
    if (!kexec) throw new Error("this machine has none");
    await (installId ? loadInstalled(agent, kexec, installId) : loadEnvironment(agent, kexec, sealed, signal));
  } catch (error) {
    signal.throwIfAborted();
    if (sealed)
      throw new Error(`an attested machine needs kexec, which cannot be used: ${messageOf(error)}`, { cause: error });
    agent.reboot(`kexec cannot be used: ${messageOf(error)}`);
    return;
  }
  signal.throwIfAborted();
  agent.startKernel();
}
