import { probeNats } from "@ingot/events";
import { ApiError, messageOf } from "@ingot/kube";
import { Nats } from "../nats.ts";
import { askForRight, examine, failed, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";
import type { Patient } from "./patient.ts";

function verdictOnAccess(error: unknown): Verdict {
  if (error instanceof ApiError) throw error;
  const message = messageOf(error);
  if (message.includes("installed without NATS"))
    return warning("There is none, so no timelines are kept.", "Set the chart's nats.enabled.");
  // These are kubectl's port-forward failing for reasons of the person's own.
  if (/User ".*" cannot /.test(message)) return skipped(message, askForRight);
  if (message.includes("not on PATH")) return skipped(message, "Install kubectl.");
  return failed(message, "Check NATS's pod and Secret, and the chart's global.nats.");
}

async function checkServer(patient: Patient): Promise<Verdict> {
  await using nats = new Nats(patient.kube, patient.place, patient.options);
  const access = await nats.access().catch(verdictOnAccess);
  if ("status" in access) return access;

  const health = await probeNats(access.url, access.login, patient.patience());
  switch (health.state) {
    case "unreachable":
      return failed(
        `NATS cannot be used: ${health.cause}.`,
        "Start it, or correct its URL. Machines boot without it, but leave no timeline.",
      );
    case "login-refused":
      return failed(
        `NATS cannot be used: ${health.cause}.`,
        "Correct its Secret. The chart's NATS must be restarted to read a new one.",
      );
    case "no-jetstream":
      return failed(`NATS ${health.version} answers, but JetStream is off.`, "Start it with --jetstream.");
    case "no-stream":
      return warning(
        `NATS ${health.version} has JetStream, but no service has made the timelines' stream.`,
        "Check that the services can reach it: their logs say why not.",
      );
    case "ready":
      return ok(`NATS ${health.version} answers, with JetStream and the timelines' stream.`);
  }
}

export const checkNats = (patient: Patient): Promise<Finding[]> => examine("server", () => checkServer(patient));
