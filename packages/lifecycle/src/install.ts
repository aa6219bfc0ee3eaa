// What agent-api records of an agent's tries at writing an Image.
import type { Server } from "@ingot/api";
import { codeOf } from "./code.ts";
import type { SeenDisk } from "./kept-disks.ts";
import { recordsOf, type Holder, type Install, type InstallAttempt, type RecordChange } from "./records.ts";
import { chooseDisks, describeDisk } from "./root-disk.ts";
import { awaitsImage, hasPowerControl, isPaused, type Machine } from "./situation.ts";
import { wipePolicyIn } from "./terms.ts";
import { refused, type AttemptRef, type Refusal, type Verdict } from "./wipe.ts";
import type { Sparing } from "./wipe-plan-record.ts";
import { wipePolicyOf } from "./wipe-policy.ts";

/** What an agent can report, and whether another try could end differently. */
export const installFaults = {
  ImageInvalid: "final",
  DiskTooSmall: "final",
  RootDiskNotBlank: "final",
  ChecksumMismatch: "passing",
  DownloadFailed: "passing",
  DiskFailed: "passing",
} as const;

export type InstallFault = keyof typeof installFaults;

/** People watch an install, so its progress is recorded more often than its liveness alone would need. */
const progressEveryMs = 20_000;

export interface StandingInstall {
  holder: Holder;
  install: Install;
  sparing: Sparing;
  terms: string;
  /** The latest try, if it was made under these terms. */
  attempt: InstallAttempt | undefined;
  /** Changes whenever another try is called for. */
  round: string;
}

export function standingInstall(server: Server): StandingInstall | undefined {
  const { holder, installing, terms: classes } = recordsOf(server);
  if (!holder?.install) return undefined;
  const { install } = holder;
  const { keep, usb } = wipePolicyOf(server, wipePolicyIn(classes?.classes ?? {}));
  const terms = codeOf(
    "t",
    JSON.stringify([install.image, install.checksum, install.format, install.rootDevice, keep, usb]),
  );
  const attempt = installing?.terms === terms || installing?.sealing ? installing : undefined;
  return {
    holder,
    install,
    sparing: { keep, usb },
    terms,
    attempt,
    round: `${attempt?.terms ?? terms}/${attempt?.failures ?? 0}`,
  };
}

function ordered(machine: Machine, ref: AttemptRef): Refusal | ({ kind: "stands" } & StandingInstall) {
  const standing = awaitsImage(machine) ? standingInstall(machine.server) : undefined;
  if (standing?.install.id !== ref.order)
    return refused("This install order no longer stands. Wait for the next order.");
  if (isPaused(machine.server)) return refused("The Server is paused. Wait for the next order.");
  return { kind: "stands", ...standing };
}

/** The try that `ref` names, if it is under way. */
export function runningInstall(
  machine: Machine,
  ref: AttemptRef,
): Refusal | ({ kind: "running"; attempt: InstallAttempt } & StandingInstall) {
  const standing = ordered(machine, ref);
  if (standing.kind === "refused") return standing;
  const { attempt } = standing;
  if (attempt?.run === ref.run && !attempt.failure) return { ...standing, kind: "running", attempt };
  return refused("This attempt is over, or the Image, the hints or the disks to keep have changed. Stop writing.");
}

export interface InstallPlan extends Pick<Install, "image" | "checksum" | "format"> {
  rootDisk: string;
  onlyIfBlank: boolean;
  wipe: string[];
  bootFirst: boolean;
}

const keyOf = ({ wwid, serialNumber, path, deviceName, size }: SeenDisk): string =>
  codeOf("d", JSON.stringify([[wwid, serialNumber, path, deviceName].find(Boolean), size]));

/** A controller that had given up on the machine waits for it again. */
const heardFrom = (holder: Holder): RecordChange => (holder.boot ? { holder: { ...holder, boot: undefined } } : {});

function recordWritten(holder: Holder, install: Install, now: Date): RecordChange {
  const time = now.toISOString();
  return {
    holder: { ...holder, boot: undefined, since: time, install: { ...install, previous: undefined, writtenAt: time } },
  };
}

const usedUp = {
  reason: "AttemptsUsedUp",
  message: "Every attempt failed or was cut short. Check the machine's console and its timeline.",
};

/** There is no plan if the install must not begin. The try in the change has then failed, so that the claim says why. */
export function beginInstall(
  machine: Machine,
  ref: AttemptRef,
  disks: SeenDisk[],
  now: Date,
): Verdict<{ plan?: InstallPlan }> {
  const standing = ordered(machine, ref);
  if (standing.kind === "refused") return standing;
  const { server } = machine;
  const { holder, install, sparing, terms, attempt } = standing;
  const isRepeat = attempt?.run === ref.run;
  if (attempt?.failure && (attempt.failure.final || isRepeat)) return refused(attempt.failure.message);

  if (attempt?.sealing) return { kind: "allowed", change: recordWritten(holder, install, now) };

  const touched = recordsOf(server).installing?.touched ?? [];
  const [number, failures] = [(attempt?.number ?? 0) + (isRepeat ? 0 : 1), attempt?.failures ?? 0];
  const next = { ...ref, terms, number, failures, restarts: holder.restarts, aliveAt: now.toISOString(), touched };
  const choice = number > install.maxAttempts ? usedUp : chooseDisks(server, disks, sparing, install.rootDevice);
  if ("reason" in choice) {
    return { kind: "allowed", change: { installing: { ...next, failure: { ...choice, final: true } } } };
  }
  const { root, usable } = choice;

  const isReimage = install.request !== undefined;
  const plan = {
    ...{ image: install.image, checksum: install.checksum, format: install.format },
    rootDisk: root.deviceName ?? "",
    onlyIfBlank: !isReimage && !touched.includes(keyOf(root)),
    wipe: isReimage ? usable.map(({ deviceName = "" }) => deviceName) : [],
    // A machine that Ingot cannot switch has to come by the network first, or it could never be wiped.
    bootFirst: hasPowerControl(server),
  };
  const installing = { ...next, disk: describeDisk(root), root: keyOf(root) };
  return { kind: "allowed", change: isRepeat ? {} : { installing, ...heardFrom(holder) }, plan };
}

/**
 * An agent shows progress once it has found the root disk blank, and before it writes there. From then on, what the
 * disk holds is this install's own.
 */
export function installHeartbeat(
  machine: Machine,
  ref: AttemptRef,
  {
    rebootTimeoutMs,
    now,
    progress,
    sealing,
  }: { rebootTimeoutMs: number; now: Date; progress?: string; sealing?: boolean },
): Verdict {
  const running = runningInstall(machine, ref);
  if (running.kind === "refused") return running;
  const { attempt } = running;
  const { root, touched } = attempt;
  const isFirst = progress !== undefined && root !== undefined && !touched.includes(root);
  const everyMs = Math.min(rebootTimeoutMs / 3, progress === attempt.progress ? Infinity : progressEveryMs);
  const isNews = isFirst || (sealing === true && !attempt.sealing);
  if (!isNews && now.getTime() - Date.parse(attempt.aliveAt) < everyMs) return { kind: "allowed", change: {} };
  const installing = {
    ...attempt,
    aliveAt: now.toISOString(),
    progress,
    sealing: sealing === true || attempt.sealing,
    touched: isFirst ? [...touched, root] : touched,
  };
  return { kind: "allowed", change: { installing } };
}

export function reportInstall(
  machine: Machine,
  ref: AttemptRef,
  failure: { reason: InstallFault; message: string } | undefined,
  now: Date,
): Verdict {
  // The answer to an earlier report may have been lost on its way.
  const { installing: last, holder: present } = recordsOf(machine.server);
  if (last?.run === ref.run && (present?.install?.writtenAt ?? last.failure)) return { kind: "allowed", change: {} };
  const running = runningInstall(machine, ref);
  if (running.kind === "refused") return running;
  const { holder, install } = running;
  const ended = { ...running.attempt, aliveAt: now.toISOString(), progress: undefined };
  if (!failure) return { kind: "allowed", change: { installing: ended, ...recordWritten(holder, install, now) } };
  const final = installFaults[failure.reason] === "final" || ended.number >= install.maxAttempts;
  return {
    kind: "allowed",
    change: {
      installing: { ...ended, sealing: undefined, failures: ended.failures + 1, failure: { ...failure, final } },
    },
  };
}
