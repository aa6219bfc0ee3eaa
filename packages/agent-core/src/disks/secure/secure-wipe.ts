import type { WipeMethod } from "@ingot/proto";
import type { HostDisk } from "../../host.ts";
import type { NvmePort } from "../drive.ts";
import { isRaidVolume } from "../raid.ts";
import { chooseAtaErase, recoverAta } from "./ata.ts";
import { type DriveContext, type Erase, OR_ZERO } from "./erase.ts";
import { chooseNvmeErase, recoverNvme } from "./nvme.ts";
import { runProvenErase } from "./proven-erase.ts";

export interface Wiped {
  method: WipeMethod;
  verifiedBytes: number;
  namespaceOnly?: boolean;
}

export interface SecureOptions extends Omit<DriveContext, "onFraction"> {
  onFraction: (disk: HostDisk, fraction: number) => void;
  onWiped: (disk: HostDisk, wiped: Wiped) => void;
}

function whyNoCommands(disk: HostDisk): string | undefined {
  if (isRaidVolume(disk)) {
    return `it is a RAID volume, whose physical disks no erase reaches: have the controller pass them through, ${OR_ZERO}`;
  }
  // Bridges drop or mangle the commands, and can leave the drive behind them locked.
  if (disk.usb) return `a secure erase is not sent over USB: ${OR_ZERO}`;
  return undefined;
}

/** Undoes what an interrupted erase has left, and destroys nothing. Any wipe needs it: the policy may have changed. */
export async function recoverDrive(disk: HostDisk, context: DriveContext): Promise<void> {
  const { drive } = disk;
  if (!drive || whyNoCommands(disk)) return;
  context.signal.throwIfAborted();
  if (drive.protocol === "ata") {
    await using port = await drive.open();
    await recoverAta(port, context);
  } else {
    await using port = await drive.open();
    await recoverNvme(port, disk.sizeBytes, context);
  }
}

/**
 * Has one drive erase `disks`: itself, or some of its NVMe namespaces. `sparesOthers` is whether the host sees another
 * namespace of it. On a rejection, the disks that `onWiped` has not named are not erased.
 */
export async function wipeSecurely(
  disks: [HostDisk, ...HostDisk[]],
  sparesOthers: boolean,
  options: SecureOptions,
): Promise<void> {
  const contextOf = (covered: HostDisk[]): DriveContext => ({
    ...options,
    onFraction: (fraction) => covered.forEach((disk) => options.onFraction(disk, fraction)),
  });
  async function run(erase: Erase, covered: HostDisk[], namespaceOnly = false): Promise<void> {
    for (const [disk, verifiedBytes] of await runProvenErase(erase, covered, contextOf(covered))) {
      options.onWiped(disk, { method: erase.method, verifiedBytes, namespaceOnly });
    }
  }

  const [first, ...others] = disks;
  const { drive } = first;
  const obstacle = whyNoCommands(first);
  if (obstacle !== undefined || !drive) {
    throw new Error(obstacle ?? `only NVMe and SATA disks can erase themselves: ${OR_ZERO}`);
  }
  const context = contextOf(disks);
  await recoverDrive(first, context);

  await using opened = new AsyncDisposableStack();
  if (drive.protocol === "ata") {
    await run(await chooseAtaErase(opened.use(await drive.open()), first.sizeBytes, context), [first]);
    return;
  }

  const firstPort = opened.use(await drive.open());
  const morePorts = new Map<HostDisk, NvmePort>();
  for (const disk of others) {
    if (disk.drive?.protocol === "nvme") morePorts.set(disk, opened.use(await disk.drive.open()));
  }
  const sizeBytes = disks.reduce((sum, disk) => sum + disk.sizeBytes, 0);
  const choice = await chooseNvmeErase({ ports: [firstPort, ...morePorts.values()], sizeBytes, sparesOthers }, context);
  if (choice.scope === "drive") {
    await run(choice.erase, disks);
    return;
  }
  for (const [disk, port] of [[first, firstPort] as const, ...morePorts]) {
    await run(choice.eraseOf(port, contextOf([disk])), [disk], choice.leavesOthers);
  }
}
