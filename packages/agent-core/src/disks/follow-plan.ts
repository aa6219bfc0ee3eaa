import type { MessageInitShape } from "@bufbuild/protobuf";
import { type DiskResultSchema, type Plan, SkipReason, WipeMethod } from "@ingot/proto";
import type { HostDisk } from "../host.ts";
import { cut, LIMITS, messageOf } from "../text.ts";
import { type ListedDisk, skipReasonOf } from "./scope.ts";
import { recoverDrive, type Wiped, wipeSecurely } from "./secure/secure-wipe.ts";
import { wipeDisk, type WipeOptions } from "./wipe.ts";

type Outcome = MessageInitShape<typeof DiskResultSchema>["outcome"];

export interface EndedDisk {
  deviceName: string;
  serial: string;
  outcome: Outcome;
  /** By `performance.now()`. */
  endedAt: number;
}

interface Options extends Omit<WipeOptions, "onProgress"> {
  log: (message: string) => void;
  onProgress: (disk: HostDisk, doneBytes: number, totalBytes: number) => void;
}

/** Disks with the same key lie on one drive: they are its NVMe namespaces, or two paths to it. */
function driveOf(disk: HostDisk): string | HostDisk {
  return disk.drive?.protocol === "nvme" ? `subsystem ${disk.drive.subsystem}` : disk.wwid || disk;
}

async function overwrite(
  disk: HostDisk,
  method: WipeMethod,
  { timeoutMs, signal, onProgress }: Options,
): Promise<Wiped> {
  // A disk that takes writes needs no recovery to have worked. For one that does not, it is the better explanation.
  const lock = await recoverDrive(disk, { timeoutMs, signal, onFraction: () => undefined }).catch(messageOf);
  const verifiedBytes = await wipeDisk(disk, {
    method: method === WipeMethod.FULL ? "full" : "quick",
    timeoutMs,
    signal,
    onProgress: (done, total) => onProgress(disk, done, total),
  }).catch((cause: unknown) => {
    throw lock ? new Error(`${messageOf(cause)}; ${lock}`, { cause }) : cause;
  });
  return { method, verifiedBytes };
}

/** Wipes the disks that the plan names, side by side, and gives a result for every disk. Never rejects. */
export async function followPlan(
  disks: ListedDisk[],
  { method, wipe }: Pick<Plan, "method" | "wipe">,
  options: Options,
): Promise<EndedDisk[]> {
  const { signal, log, onProgress } = options;
  const ended = new Map<HostDisk, Pick<EndedDisk, "outcome" | "endedAt">>();
  const end = (disk: HostDisk, outcome: Outcome): void => void ended.set(disk, { outcome, endedAt: performance.now() });
  function onWiped(disk: HostDisk, wiped: Wiped): void {
    log(`Wiped ${cut(disk.deviceName)} and read back ${wiped.verifiedBytes} bytes`);
    if (method === WipeMethod.SECURE) onProgress(disk, disk.sizeBytes, disk.sizeBytes);
    end(disk, { case: "wiped", value: { ...wiped, verifiedBytes: BigInt(wiped.verifiedBytes) } });
  }
  function fail(disk: HostDisk, error: unknown): void {
    const value = cut(messageOf(error), LIMITS.failure);
    if (!signal.aborted) log(`Could not wipe ${cut(disk.deviceName)}: ${value}`);
    end(disk, { case: "failed", value });
  }

  for (const disk of disks) {
    const skipReason = skipReasonOf(disk);
    if (disk.fault) fail(disk, disk.fault);
    else if (skipReason !== SkipReason.UNSPECIFIED) end(disk, { case: "skipped", value: skipReason });
    else if (!wipe.includes(cut(disk.deviceName))) end(disk, { case: "spared", value: {} });
    else onProgress(disk, 0, disk.sizeBytes);
  }
  const targets = disks.filter((disk) => !ended.has(disk));

  async function eraseTogether(group: [HostDisk, ...HostDisk[]]): Promise<void> {
    const sparesOthers = disks.some((disk) => driveOf(disk) === driveOf(group[0]) && !group.includes(disk));
    // Only the proof makes it whole.
    const onFraction = (disk: HostDisk, fraction: number): void =>
      onProgress(disk, Math.floor(Math.min(fraction, 0.99) * disk.sizeBytes), disk.sizeBytes);
    await wipeSecurely(group, sparesOthers, { ...options, onFraction, onWiped }).catch((error: unknown) => {
      for (const disk of group) if (!ended.has(disk)) fail(disk, error);
    });
  }

  /** Two paths to one disk take turns, or each would overwrite the other's markers. Each is wiped, as IDs can lie. */
  async function wipeDrive([first, ...others]: HostDisk[]): Promise<void> {
    if (!first) return;
    const isNvme = first.drive?.protocol === "nvme";
    if (method === WipeMethod.SECURE && isNvme) return eraseTogether([first, ...others]);
    const wipeOne = (disk: HostDisk): Promise<void> =>
      method === WipeMethod.SECURE
        ? eraseTogether([disk])
        : overwrite(disk, method, options).then(
            (wiped) => onWiped(disk, wiped),
            (error: unknown) => fail(disk, error),
          );
    if (isNvme) await Promise.all([first, ...others].map(wipeOne));
    else for (const disk of [first, ...others]) await wipeOne(disk);
  }

  await Promise.all([...Map.groupBy(targets, driveOf).values()].map(wipeDrive));
  return disks.map((disk) => ({
    deviceName: cut(disk.deviceName),
    serial: cut(disk.serial),
    ...(ended.get(disk) ?? { outcome: { case: "failed", value: "it was not reached" }, endedAt: performance.now() }),
  }));
}
