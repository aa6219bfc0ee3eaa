import { randomUUID } from "node:crypto";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { ImageError, imageFormats, openImage, type Partition, type Source } from "@ingot/disk-image";
import {
  type Attempt,
  AttemptSchema,
  type Install,
  type InstallPlan,
  type ReportInstallRequestSchema,
  WipeMethod,
} from "@ingot/proto";
import type { Agent } from "../agent.ts";
import { DownloadFailed, fileOnBootService } from "../boot-service.ts";
import { isZero } from "../disks/bytes.ts";
import { followPlan } from "../disks/follow-plan.ts";
import { inspectDisk } from "../disks/inspect.ts";
import { selectDisks } from "../disks/scope.ts";
import { withDisk } from "../disks/with-disk.ts";
import { withHeartbeats } from "../heartbeats.ts";
import type { HostDisk } from "../host.ts";
import { describeDisk } from "../inventory.ts";
import { cut, LIMITS, messageOf } from "../text.ts";
import { addBootEntry } from "./boot-entry.ts";
import { joinCluster } from "./join.ts";
import { type ConfigDrive, prepareConfig, writeImage } from "./write-image.ts";

type Outcome = MessageInitShape<typeof ReportInstallRequestSchema>["outcome"];

interface Run {
  attempt: Attempt;
  plan: InstallPlan;
  disks: HostDisk[];
  root: HostDisk;
  progress: { doneBytes: bigint; totalBytes: bigint; sealing: boolean };
  /** Aborts when the order is replaced, or agent-api says to stop writing. */
  signal: AbortSignal;
}

const MBR_CODE_BYTES = 440;

class NotBlank extends Error {}

/** One attempt at an Install order. Rejects if it was cut short, and so has not been reported. */
export async function carryOutInstall(agent: Agent, { orderId }: Install, stands: AbortSignal): Promise<void> {
  const { host, session, log } = agent;
  const disks = selectDisks(await host.disks());
  const attempt = create(AttemptSchema, { orderId, runId: randomUUID() });
  const request = { attempt, disks: disks.map((disk) => describeDisk(disk, "")) };
  const { plan, heartbeatIntervalMs: intervalMs } = await session.call(
    (client, options) => client.beginInstall(request, options),
    stands,
  );
  const root = disks.find(({ deviceName }) => cut(deviceName) === plan?.rootDisk);
  if (!plan || !root) throw new Error("agent-api gave leave to install without naming one of this machine's disks");

  const progress = { doneBytes: 0n, totalBytes: 0n, sealing: false };
  const heartbeat = (signal: AbortSignal): Promise<void> => beat(agent, { attempt, progress, signal }, 1);
  const outcome = await withHeartbeats({ intervalMs, beat: heartbeat, stands }, (signal) =>
    install(agent, { attempt, plan, disks, root, progress, signal }).catch((error: unknown): Outcome => {
      signal.throwIfAborted();
      if (error instanceof ConnectError) throw error;
      const value = failureOf(error, root);
      log(`The install failed: ${value.message}`);
      return { case: "failed", value };
    }),
  );
  // The order to start it can overtake the answer to the report.
  if (outcome?.case === "written")
    agent.written = { install: orderId, disk: root, warning: outcome.value.warning ?? "" };
  await session.call((client, options) => client.reportInstall({ attempt, outcome }, options), stands);
}

function failureOf(error: unknown, root: HostDisk): { reason: string; message: string } {
  const named = (reason: string, message = messageOf(error)): { reason: string; message: string } => ({
    reason,
    message: cut(message, LIMITS.failure),
  });
  if (error instanceof ImageError) return named(error.reason);
  if (error instanceof DownloadFailed) return named("DownloadFailed");
  if (error instanceof NotBlank) return named("RootDiskNotBlank");
  return named("DiskFailed", `${root.deviceName}: ${messageOf(error)}. Check the disk.`);
}

async function beat(
  { session }: Agent,
  { attempt, progress, signal }: Pick<Run, "attempt" | "progress" | "signal">,
  tries: number,
): Promise<void> {
  await session.call((client, options) => client.installHeartbeat({ attempt, ...progress }, options), signal, tries);
}

function fetchConfig({ session, args }: Agent, { attempt, signal }: Run): Promise<ConfigDrive> {
  const nic = [args.bootMac.replaceAll(":", "-"), args.bootVlan].filter(Boolean).join(".");
  return session.call(
    (client, options) => client.getConfigDrive({ attempt, metadataAddress: args.metadata, nic }, options),
    signal,
  );
}

function announcing(source: Source, { log }: Agent): Source {
  let isFirst = true;
  return async function* (start, end) {
    for await (const chunk of source(start, end)) {
      if (isFirst) log("Receiving the image");
      isFirst = false;
      yield chunk;
    }
  };
}

async function requireBlank({ timing }: Agent, { root, signal }: Run): Promise<void> {
  const content = await inspectDisk(root, timing.diskMs, signal);
  if (content.startsWith("unreadable")) throw new Error(content);
  if (content)
    throw new NotBlank(`${root.deviceName} should be blank, but holds ${content}. Nothing was written to it.`);
}

async function wipeFirst({ timing, log }: Agent, { disks, plan, signal }: Run): Promise<void> {
  const options = { timeoutMs: timing.diskMs, signal, log, onProgress: () => undefined };
  for (const { deviceName, outcome } of await followPlan(
    disks,
    { method: WipeMethod.QUICK, wipe: plan.wipe },
    options,
  )) {
    if (outcome?.case === "failed") throw new Error(`${deviceName} could not be wiped first: ${outcome.value}`);
  }
}

/** Gives why the firmware may not be able to start the disk, if it may not. */
async function tellFirmware(
  { host, log }: Agent,
  { root, plan }: Run,
  head: Buffer,
  partitions: Partition[],
): Promise<string> {
  const variables = await host.efiVariables?.();
  if (!variables) {
    const lacksCode = (await host.platform()).bootMode === "bios" && isZero(head.subarray(0, MBR_CODE_BYTES));
    return lacksCode ? "The machine has a BIOS, but the image has no boot code for one." : "";
  }
  try {
    log(`Added a UEFI boot entry for ${await addBootEntry(variables, root, partitions, plan.bootFirst)}`);
    return "";
  } catch (error) {
    return cut(`No UEFI boot entry was added: ${messageOf(error)}.`, LIMITS.failure);
  }
}

/** Whatever can be found wrong beforehand is, since a reimage destroys the system that is there. */
async function install(agent: Agent, run: Run): Promise<Outcome> {
  const { plan, root, progress, signal } = run;
  const format = imageFormats.find((each) => each === plan.format);
  if (!format) throw new ImageError("ImageInvalid", "This agent does not know the Image's format. Update the agent.");
  const began = performance.now();
  await using image = await openImage(
    announcing(fileOnBootService(agent, plan.path, signal), agent),
    format,
    plan.checksum,
  );
  const [given] = await Promise.all([fetchConfig(agent, run), plan.onlyIfBlank && requireBlank(agent, run)]);
  const drive = plan.join
    ? { label: given.label, files: { ...given.files, ...(await joinCluster(agent, signal)) } }
    : given;
  const use = { timeoutMs: agent.timing.diskMs, signal };
  const config = await withDisk(root, { ...use, access: "read" }, (device) => prepareConfig(device, image, drive));

  // This puts on record that what the disks hold from now on is this install's.
  progress.totalBytes = BigInt(image.leastBytes);
  await beat(agent, run, Infinity);
  await wipeFirst(agent, run);
  const { imageBytes, partitions } = await withDisk(root, { ...use, access: "write" }, (device) =>
    writeImage(device, image, config, {
      onProgress: (doneBytes) => (progress.doneBytes = BigInt(doneBytes)),
      beforeSealing() {
        progress.sealing = true;
        return beat(agent, run, Infinity);
      },
    }),
  );
  const tookMs = Math.round(performance.now() - began);
  agent.log(`Wrote and verified ${imageBytes} bytes on ${cut(root.deviceName)} in ${tookMs} ms`);
  const warning = await tellFirmware(agent, run, image.head, partitions);
  return { case: "written", value: { imageBytes: BigInt(imageBytes), warning } };
}
