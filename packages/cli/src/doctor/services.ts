import { setTimeout as sleep } from "node:timers/promises";
import { type Lease, leases } from "@ingot/kube";
import { formatDuration } from "@ingot/operations/text";
import { examine, failed, type Finding, ok, together, type Verdict } from "./finding.ts";
import type { Patient } from "./patient.ts";

const pollMs = 500;

/** Waits to see the service renew a Lease. That needs no pods, and compares no clocks. */
export async function checkAlive(patient: Patient, service: string): Promise<Verdict> {
  const { kube, options } = patient;
  const [namespace, name] = [await patient.namespace(), `ingot-${service}`];
  // power-service has one for each replica, and the others one for their leader.
  const selection =
    service === "power-service"
      ? { labelSelector: `ingot.dev/shard-group=${name}` }
      : { fieldSelector: `metadata.name=${name}` };
  const renewals = async (): Promise<string[]> =>
    (await kube.list(leases, { namespace, ...selection })).map(({ spec }: Lease) => spec?.renewTime ?? "");

  const remedy = `Start it, or see why it does not run: kubectl -n ${namespace} logs deployment/${name}`;
  const before = await renewals();
  if (before.length === 0)
    return failed(`${service} has no Lease: it does not run, or runs without leader election.`, remedy);
  for (const patience = patient.patience(); !patience.aborted;) {
    await sleep(pollMs);
    if ((await renewals()).some((time) => !before.includes(time))) return ok("It runs, and renews its Lease.");
  }
  return failed(`${service} has not renewed its Lease in ${formatDuration(options.timeout)}.`, remedy);
}

/** agent-api and metadata-service have no Lease, and are found at their addresses. */
export async function checkServices(patient: Patient): Promise<Finding[]> {
  // The check of the addresses says why this cannot be read.
  const advertised = await patient.advertised().catch(() => undefined);
  const services = ["controller", "boot-service", ...(advertised?.siderolink ? ["link-service"] : [])];
  return together(...services.map((service) => examine(service, () => checkAlive(patient, service))));
}
