import { annotations, type Server } from "@ingot/api";
import { standingInstall } from "./install.ts";
import type { Holder } from "./records.ts";
import { hasPowerControl } from "./situation.ts";

const step = (ready: boolean, reason: string, ...sentences: (string | false | undefined)[]): Step => ({
  ready,
  reason,
  message: sentences.filter(Boolean).join(" "),
});

interface Step {
  ready: boolean;
  reason: string;
  message: string;
}

/** How far a holder's Image is from running. */
export function explainImage(server: Server, holder: Holder): Step {
  const { install, attempt } = standingInstall(server) ?? {};
  const image = `Image ${install?.image ?? ""}`;
  const retry = holder.kind
    ? "To try again, delete its Machine."
    : `To try again, set the claim's annotation ${annotations.reimage} to its status.reimageCode.`;

  const writtenAt = install?.writtenAt ?? (attempt?.sealing && holder.boot && attempt.aliveAt);
  if (writtenAt) {
    const written = `${image} was written to ${attempt?.disk ?? "the disk"} at ${writtenAt}.`;
    if (!holder.boot) return step(true, "Starting", written, "Its system is due to start, and to report in.");
    return step(
      false,
      "NeverReported",
      written,
      "Its system has not reported in within the reboot time-out, and is left running.",
      "Check its console, its network, and that it has cloud-init or Ignition.",
      `If it does run, annotate the claim ${annotations.installed}=true.`,
    );
  }
  const { failure } = attempt ?? {};
  if (failure?.final) return step(false, failure.reason, `${image} was not installed.`, failure.message, retry);
  if (holder.boot) {
    const remedy = "Check the machine's console, and boot it from the network.";
    return step(
      false,
      "AgentOverdue",
      `The agent that is to write ${image} has been silent for the reboot time-out.`,
      remedy,
    );
  }
  if (failure) return step(true, "RetryingInstall", `An attempt to write ${image} failed.`, failure.message);
  if (attempt?.restarts === holder.restarts) {
    const progress = attempt.progress !== undefined && `At ${attempt.aliveAt}: ${attempt.progress}.`;
    return step(true, "WritingImage", `${image} is being written to ${attempt.disk ?? "the disk"}.`, progress);
  }
  const byHand = "It has no BMC: if it is not waiting in the agent, restart it by hand, from the network.";
  return step(
    true,
    "Booting",
    `The machine is due to boot the agent, which writes ${image}.`,
    !hasPowerControl(server) && byHand,
  );
}
