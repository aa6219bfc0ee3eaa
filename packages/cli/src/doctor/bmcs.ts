import { type Server, servers } from "@ingot/api";
import { hasPowerControl } from "@ingot/lifecycle";
import { counted } from "@ingot/operations/text";
import { commandName } from "../command-name.ts";
import { examine, failed, type Finding, ok, skipped, someOf, type Verdict, warning } from "./finding.ts";
import type { Patient } from "./patient.ts";
import { checkAlive } from "./services.ts";

const named = (group: readonly Server[]): string =>
  `${counted(group.length, "Server")} (${someOf(group.map(({ metadata }) => metadata.name))})`;

const errorOf = ({ status }: Server): { reason: string; message: string } | undefined =>
  status?.powerControl?.error ?? status?.outOfBand?.error;

function recordedFaults(all: readonly Server[]): Verdict[] {
  const faulty = all.filter(errorOf);
  const verdicts = [...Map.groupBy(faulty, (server) => errorOf(server)?.reason)].flatMap(([reason = "", group]) => {
    const [first] = group;
    if (!first) return [];
    const message = `${reason} for ${named(group)}. ${group.length > 1 ? "The first: " : ""}${errorOf(first)?.message ?? ""}`;
    // An error of the inspection means that the BMC did answer.
    return (first.status?.powerControl?.error ? failed : warning)(
      message,
      `See: ${commandName} why ${first.metadata.name}`,
    );
  });
  const unread = all.filter((server) => !errorOf(server) && !isRead(server));
  if (unread.length > 0)
    verdicts.push(warning(`The power of ${named(unread)} has not been read yet.`, "Check again in a minute."));
  return verdicts;
}

const isRead = ({ status }: Server): boolean => status?.power === "on" || status?.power === "off";

/** From what power-service has recorded. Its reach is what counts, and a login from here could lock an account. */
export async function checkBmcs(patient: Patient): Promise<Finding[]> {
  const all = await patient.kube.list(servers);
  const driven = all.filter(hasPowerControl);
  const verdicts = recordedFaults(driven);
  const loginless = all.filter((server) => server.spec.bmc && !hasPowerControl(server));
  if (loginless.length > 0) {
    verdicts.push(
      warning(`The BMC of ${named(loginless)} has no login, so it is not used.`, "Set spec.bmc.userFrom and passFrom."),
    );
  }
  const asFindings = (): Finding[] => verdicts.map((verdict) => ({ subject: "reach", ...verdict }));
  if (driven.length === 0) {
    verdicts.push(skipped("No Server has a BMC to reach yet.", `Accept a machine, or run: ${commandName} import`));
    return asFindings();
  }

  const service = await examine("power-service", () => checkAlive(patient, "power-service"));
  const reached = `${driven.filter((server) => !errorOf(server) && isRead(server)).length} of ${counted(driven.length, "BMC")}`;
  if (!service.every(({ status }) => status === "ok")) {
    verdicts.push(
      skipped(`${reached} answered at the last poll, but that may be long ago.`, "See the line about power-service."),
    );
  } else if (verdicts.length === 0) {
    verdicts.push(ok(`${reached} answered power-service at its last poll.`));
  }
  return [...service, ...asFindings()];
}
