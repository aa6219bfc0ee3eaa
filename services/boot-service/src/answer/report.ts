import { Step } from "@ingot/proto";
import type { Context } from "../context.ts";
import type { Answer } from "./answer.ts";

const steps = {
  agent: Step.BOOTING_AGENT,
  environment: Step.BOOTING_ENVIRONMENT,
  disk: Step.BOOTING_DISK,
  refused: Step.BOOT_REFUSED,
};

/** Puts an answer that a machine was given in the metrics and on its timeline, whichever loader asked. */
export function reportAnswer(context: Context, mac: string, answer: Answer): void {
  const { target, server, detail } = answer;
  if (context.offers.close(mac)) context.metrics.offers.inc({ outcome: "fetched" });
  context.metrics.decisions.inc({ target });
  context.log.debug({ mac, server, target, detail }, "Told a machine what to boot");
  const allocation = "allocation" in answer ? answer.allocation : undefined;
  const report = { step: steps[target], mac, server, detail, allocation, warning: target === "refused" };
  if (answer.target === "environment" && context.bootProofs.isDue(answer.allocation)) context.timeline.publish(report);
  else context.publish(report);
}
