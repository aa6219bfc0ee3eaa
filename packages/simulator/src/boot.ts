import { parseCommandLine } from "@ingot/agent-core";
import type { BootContext } from "./boot-context.ts";
import { runBootProgram } from "./firmware/boot-program.ts";
import type { Handover, KernelHandover } from "./firmware/handover.ts";
import { UnsupportedScript } from "./ipxe/unsupported-script.ts";
import { bootDisc } from "./media/disc.ts";
import { driveOf } from "./media/drive.ts";
import type { MachineQuirks } from "./options.ts";
import type { BootRequest } from "./power.ts";
import { type PowerEvent, record } from "./records.ts";
import { bootAgent } from "./software/agent.ts";
import { bootImagedSystem, readConfigDrive } from "./software/imaged-system.ts";
import { runInstaller } from "./software/installer.ts";
import { checkNetwork } from "./software/network.ts";
import { bootTalos, installTalos } from "./software/talos.ts";
import { messageOf, sleep, untilAborted } from "./waiting.ts";

/** Everything from the self-test to the next restart. Says who asked for that restart. */
export async function boot(context: BootContext, request: BootRequest): Promise<PowerEvent["by"]> {
  try {
    return await tryBootDevices(context, request);
  } catch (error) {
    // Like a kernel panic: the cause is on the console, and the machine stays as it is until someone acts.
    noteFailure(context, `Halted: ${messageOf(error)}`);
    return untilAborted(context.signal);
  }
}

async function tryBootDevices(context: BootContext, { device, media, enter }: BootRequest): Promise<PowerEvent["by"]> {
  const { quirks, timing, records, say, signal } = context;
  await sleep(timing.postMs, signal);

  // The boot order is a ring: the disks come after each of the others, and the CD is passed over while it is empty.
  let source = device ?? quirks.bootFirst;
  for (; ; source = source !== "cd" && media() ? "cd" : "network") {
    const handover = source === "disk" ? undefined : await tryDevice(context, source === "cd" && media);
    if (handover?.kind === "reboot") return "ipxe";
    if (handover?.kind === "halt") throw new Error(handover.why);
    if (source !== "disk" && halts(quirks.haltsAfter, handover)) throw new Error("The firmware shows its menu");
    if (handover?.kind === "kernel") return runKernel(context, handover, enter);

    const system = await systemOf(context);
    if (system) {
      enter("running");
      record(records.bootLog, { what: "disk", commandLine: "", initrds: [], at: new Date() });
      say("Booted from disk");
      if (system.isImage) await bootImagedSystem(context, system.config);
      else if (quirks.talos) await bootTalos(context, system.config);
      return untilAborted(signal);
    }
    say("No disk holds a system");
    if (source !== "disk") await sleep(timing.retryMs, signal);
  }
}

async function runKernel(
  context: BootContext,
  handover: KernelHandover,
  enter: BootRequest["enter"],
): Promise<PowerEvent["by"]> {
  const { commandLine, kernel, initrds } = handover;
  const what = parseCommandLine(commandLine).has("ingot.api") ? "agent" : "installer";
  enter(what === "agent" ? "agent" : "installing");
  record(context.records.bootLog, { what, commandLine, kernel, initrds, at: new Date() });
  checkNetwork(context, what, commandLine);
  let next: KernelHandover | undefined;
  {
    using _turn = await context.gates?.software?.enter(context.signal);
    if (what === "agent") next = await bootAgent(context, commandLine);
    else await (context.quirks.talos ? installTalos : runInstaller)(context, commandLine);
  }
  return next ? runKernel(context, next, enter) : what;
}

/** Undefined if it failed, after which firmware goes on to the disks. */
async function tryDevice(context: BootContext, media: BootRequest["media"] | false): Promise<Handover | undefined> {
  using _turn = await context.gates?.firmware?.enter(context.signal);
  try {
    if (media) return await bootDisc(context, driveOf(context, media));
    if (context.quirks.noDhcp) throw new Error("The network has no DHCP server to boot from");
    return await runBootProgram(context);
  } catch (error) {
    if (error instanceof UnsupportedScript) throw error;
    noteFailure(context, messageOf(error));
    return undefined;
  }
}

function halts(after: MachineQuirks["haltsAfter"], handover: Handover | undefined): boolean {
  return handover ? handover.kind === "exit" && after !== "nothing" : after === "exitOrFailure";
}

async function systemOf({ disks }: BootContext): Promise<{ config: string; isImage?: boolean } | undefined> {
  const systems = await Promise.all(disks.map((disk) => disk.installedSystem()));
  const installed = systems.find((system) => system !== undefined);
  if (installed) return installed;
  const config = (await Promise.all(disks.map(readConfigDrive))).find((drive) => drive !== undefined);
  return config === undefined ? undefined : { config, isImage: true };
}

function noteFailure({ records, say, signal }: BootContext, message: string): void {
  signal.throwIfAborted();
  record(records.bootFailures, message);
  say(message);
}
