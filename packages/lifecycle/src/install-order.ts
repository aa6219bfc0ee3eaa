// What the controller decides about a holder's Image.
import { isDeepStrictEqual } from "node:util";
import { annotations, type ImageChoice, type Server } from "@ingot/api";
import { codeOf } from "./code.ts";
import { standingInstall } from "./install.ts";
import { recordsOf, type Holder, type Install, type RecordChange } from "./records.ts";
import { chooseDisks } from "./root-disk.ts";
import { assess, awaitsImage, hasOpenInstall, hasPowerControl, isPaused, type Machine } from "./situation.ts";
import { recordTerms, termsOf, wipePolicyIn } from "./terms.ts";
import { change, rest, type Advance, type Moment, type Policy, type Transition } from "./transition.ts";
import { wipePolicyOf } from "./wipe-policy.ts";

/** Until the disk is complete, the install follows what the claim asks for. */
export function reviseInstall(machine: Machine, wanted: ImageChoice, now: Date): RecordChange | undefined {
  const { holder, installing } = recordsOf(machine.server);
  if (!holder?.install || !awaitsImage(machine) || installing?.sealing) return undefined;
  const { image, checksum, format, rootDevice, ...order } = holder.install;
  if (isDeepStrictEqual({ image, checksum, format, ...(rootDevice && { rootDevice }) }, wanted)) return undefined;
  return { holder: { ...holder, since: now.toISOString(), install: { ...order, ...wanted } } };
}

/** It changes with every install, and differs in a copy of either object, so Git or a backup cannot repeat a request. */
export function reimageCodeOf(machine: Machine, claimUid: string): string | undefined {
  const { holder } = recordsOf(machine.server);
  if (!["provisioning", "provisioned", "restored"].includes(assess(machine).state)) return undefined;
  return codeOf(
    "i",
    JSON.stringify([machine.server.metadata.uid, claimUid, holder?.allocation, holder?.install?.id, holder?.since]),
  );
}

interface ReimageRequest {
  code: string;
  claimUid: string;
  /** What the claim asks for, or why that cannot be installed. */
  wanted: ImageChoice | string;
}

/** The system on the disks that the holder could go back to. Undefined if there is none, or it has been written over. */
function fallbackOf(server: Server): Install["previous"] {
  const { holder, installed, installing } = recordsOf(server);
  if (!hasOpenInstall(server))
    return {
      install: holder?.install && { ...holder.install, previous: undefined },
      installed: installed !== undefined,
    };
  return installing?.touched.length ? undefined : holder?.install?.previous;
}

/** The order, or why it is refused. `policy.classes` must be fresh, since they say which disks to keep. */
export function answerReimageRequest(
  machine: Machine,
  { code, claimUid, wanted }: ReimageRequest,
  policy: Policy,
  { now, id }: Moment,
): Transition | string {
  const { server } = machine;
  const { holder, reopened } = recordsOf(server);
  if (policy.observeOnly) return "Ingot is in observe-only mode.";
  if (isPaused(server)) return "The Server is paused. Remove its paused annotation first.";
  if (!holder || code !== reimageCodeOf(machine, claimUid)) {
    return `${annotations.reimage} must be set to the claim's present status.reimageCode. Each code works once.`;
  }
  if (typeof wanted === "string") return wanted;

  const listed = (server.spec.hardware?.storage?.devices ?? []).map((disk) => ({ ...disk, skipReason: disk.unusable }));
  const sparing = wipePolicyOf(server, wipePolicyIn(termsOf(machine, policy.classes)));
  const disks = listed.length > 0 ? chooseDisks(server, listed, sparing, wanted.rootDevice) : undefined;
  if (disks && "reason" in disks) return disks.message;

  // After a reported failure the agent is still up.
  const isInAgent = awaitsImage(machine) && standingInstall(server)?.attempt?.failure !== undefined;
  const install = {
    ...wanted,
    id,
    maxAttempts: policy.maxAttempts,
    request: code,
    restartFirst: !isInAgent,
    previous: fallbackOf(server),
  };
  const past = { boot: undefined, agent: undefined, tokenless: undefined, adopted: undefined, reimageFault: undefined };
  const records = {
    ...recordTerms(machine, policy.classes),
    ...(reopened && { reopened: null }),
    holder: { ...holder, ...past, server: server.metadata.uid, since: now.toISOString(), restarts: 0, install },
    installed: null,
    installing: null,
    powerHold: null,
  };
  const message = `${holder.owner} asked for a reimage. The disks that are not kept are wiped, and Image ${wanted.image} is installed.`;
  return change(records, { kind: "reimage-ordered", message });
}

/** A reimage that has done no harm ends for good. Left standing, any later change could set it off on a live system. */
function callOff(server: Server, holder: Holder, fault: string, now: Date): Transition | undefined {
  const previous = hasOpenInstall(server) ? fallbackOf(server) : undefined;
  if (!previous) return undefined;
  const { install, installed } = previous;
  const restored = {
    ...holder,
    install,
    since: now.toISOString(),
    restarts: 0,
    boot: "unknown" as const,
    reimageFault: fault,
  };
  // One that was never marked installed is in doubt, as in a copy, and so boots from disk.
  const records = installed
    ? { holder: restored, installed: { allocation: holder.allocation } }
    : { holder: { ...restored, server: "" } };
  const message = `The reimage is called off, and no disk was written. ${fault}`;
  return change({ ...records, installing: null }, { kind: "given-up", message });
}

/** Restarts a machine only while its disk cannot boot. After that it may be running its system. */
export function watchInstall(server: Server, holder: Holder, policy: Policy, now: Date): Advance {
  const attempt = standingInstall(server)?.attempt;
  if (attempt?.failure?.final) return callOff(server, holder, attempt.failure.message, now) ?? rest;
  if (holder.boot) return rest;
  const lastSign = Math.max(Date.parse(holder.since), Date.parse(attempt?.aliveAt ?? holder.since));
  const forMs = lastSign + policy.rebootTimeoutMs - now.getTime();
  if (forMs > 0) return { kind: "wait", forMs };

  const giveUp = (message: string): Advance =>
    callOff(server, holder, message, now) ??
    change({ holder: { ...holder, boot: "failed" } }, { kind: "given-up", message });
  if (holder.install?.writtenAt ?? attempt?.sealing)
    return giveUp("The installed system did not report in within the reboot time-out.");
  const silence = "The agent was silent about the install for the reboot time-out";
  if (!hasPowerControl(server) || holder.restarts + 1 >= policy.maxAttempts) return giveUp(`${silence}.`);
  return change(
    { holder: { ...holder, since: now.toISOString(), restarts: holder.restarts + 1 } },
    { kind: "restarted", message: `${silence}, so the machine is being restarted.` },
  );
}
