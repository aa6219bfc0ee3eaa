import { parseCommandLine } from "@ingot/agent-core";
import type { BootContext } from "../boot-context.ts";
import { systemWrites } from "../disks/system.ts";
import { fetchHttp, HttpError } from "../http.ts";
import type { MachineQuirks } from "../options.ts";
import { record } from "../records.ts";
import { messageOf, sleep, waitWhile } from "../waiting.ts";

const MAX_REFUSALS = 5;
const TOO_MANY_REQUESTS = 429;

/** Stands for any operating system that installs itself from its config. Resolves when it reboots the machine. */
export async function runInstaller(context: BootContext, commandLine: string): Promise<void> {
  const { quirks, timing, records, say, signal } = context;
  const args = parseCommandLine(commandLine);
  const configUrl = args.get("ingot.config");
  const installedUrl = args.get("ingot.installed");
  const reach = (step: MachineQuirks["installerPausesBefore"]): Promise<void> =>
    waitWhile(() => quirks.installerPausesBefore === step, signal);

  try {
    await reach("fetch");
    let config = "";
    if (configUrl && !quirks.installerSkipsFetch) {
      config = await persist(context, "GET", configUrl);
      record(records.configs, config);
    }
    await reach("write");
    await writeSystem(context, config);
    await reach("mark");
    if (installedUrl && !quirks.installerSkipsMark) {
      await persist(context, "POST", installedUrl);
      await untilMayReboot(context);
    }
    await reach("reboot");
  } catch (error) {
    signal.throwIfAborted();
    say(`The installation failed: ${messageOf(error)}`);
    await sleep(timing.retryMs, signal);
  }
}

/** Outlasts any outage, but not repeated refusals: those call for a new boot, and so a new token. */
export async function persist(
  { link, timing, say, signal }: BootContext,
  method: string,
  location: string,
): Promise<string> {
  const url = new URL(location);
  for (let refusals = 0; ;) {
    try {
      return (await fetchHttp(url, signal, { method, link })).body.toString();
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      const refused = error.status !== undefined && error.status < 500 && error.status !== TOO_MANY_REQUESTS;
      if (refused && ++refusals >= MAX_REFUSALS) throw error;
      say(error.message);
    }
    await sleep(timing.retryMs, signal);
  }
}

export async function untilMayReboot({ quirks, timing, signal }: BootContext): Promise<void> {
  while (!(await quirks.installerMayReboot())) await sleep(timing.postMs, signal);
}

export async function writeSystem({ disks, say, signal }: BootContext, config: string): Promise<void> {
  const target = disks
    .map((disk) => disk.attach(signal))
    .find(({ sizeBytes, readOnly, usb, type }) => sizeBytes > 0 && !readOnly && !usb && type !== "optical");
  if (!target) throw new Error("there is no disk to install on");
  const device = await target.open("write");
  try {
    for (const [data, offset] of systemWrites(device, config)) await device.write(data, offset);
  } finally {
    await device.close();
  }
  say(`Installed a system on ${target.deviceName}`);
}
