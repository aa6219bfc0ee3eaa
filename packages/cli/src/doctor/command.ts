import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "@ingot/operations/text";
import { withCluster } from "../cluster.ts";
import { explainFailure } from "../failure.ts";
import type { NatsOptions } from "../nats.ts";
import { type DataFormat, formatData, isDataFormat } from "../output.ts";
import { columns, printable } from "../terminal.ts";
import { checkAddresses } from "./addresses.ts";
import { checkAssets } from "./assets.ts";
import { checkBmcs } from "./bmcs.ts";
import { checkCrds } from "./crds.ts";
import { Concluded, failed, type Finding, ok, skipped, statuses, verdictOn } from "./finding.ts";
import { type CheckName, checkNames } from "./names.ts";
import { checkNats } from "./nats.ts";
import { Patient } from "./patient.ts";
import { checkServices } from "./services.ts";
import { checkWebhooks } from "./webhooks.ts";

export interface DoctorOptions extends NatsOptions {
  timeout: number;
  output: "table" | DataFormat;
}

type Line = Finding & { check: string };

const checks: Record<CheckName, (patient: Patient) => Promise<Finding[]>> = {
  crds: checkCrds,
  webhooks: checkWebhooks,
  services: checkServices,
  nats: checkNats,
  addresses: checkAddresses,
  assets: checkAssets,
  bmcs: checkBmcs,
};

/** A check may need several answers, one after another. */
const timeoutsPerCheck = 6;
const longestTimer = 2 ** 31 - 1;

async function within<T>(ms: number, work: Promise<T>): Promise<T> {
  const late = async (): Promise<never> => {
    await sleep(Math.min(ms, longestTimer));
    throw new Concluded(failed(`It did not finish in ${formatDuration(ms)}.`, "Pass a longer --timeout."));
  };
  return Promise.race([work, late()]);
}

async function run(check: CheckName, patient: Patient): Promise<Line[]> {
  const findings = await within(patient.options.timeout * timeoutsPerCheck, checks[check](patient)).catch(
    (error: unknown) => [{ subject: "all", ...verdictOn(error) }],
  );
  return findings.map((finding) => ({ check, ...finding }));
}

async function examineAll(names: readonly CheckName[], options: DoctorOptions): Promise<Line[]> {
  const cluster = { check: "cluster", subject: "api-server" };
  try {
    const work = withCluster(
      options,
      async (kube, place) => {
        const version = await kube.serverVersion();
        const patient = new Patient(kube, place, options);
        const lines = await Promise.all(names.map((name) => run(name, patient)));
        return [{ ...cluster, ...ok(`Kubernetes ${version} answers.`) }, ...lines.flat()];
      },
      options.timeout,
    );
    // A kubeconfig's login program has no time-out of its own.
    return await within(options.timeout * (timeoutsPerCheck + 2), work);
  } catch (error) {
    const rest = skipped("The cluster cannot be asked.", "See the first line.");
    return [
      {
        ...cluster,
        ...failed(explainFailure(error), "Check the kubeconfig, its context and login, and that the API server runs."),
      },
      ...names.map((check) => ({ check, subject: "all", ...rest })),
    ];
  }
}

function formatTable(lines: readonly Line[]): string {
  const starts = columns(lines.map(({ status, check, subject }) => [status, `${check}/${subject}`, "|"]));
  const rows = lines.flatMap(({ message, remedy }, index) => {
    const start = starts[index]?.slice(0, -1) ?? "";
    return [start + printable(message), ...(remedy ? [`${" ".repeat(start.length)}→ ${printable(remedy)}`] : [])];
  });
  const counts = statuses.map((status) => `${lines.filter((line) => line.status === status).length} ${status}`);
  return [...rows, "", `${counts.join(", ")}.`].join("\n");
}

export async function runDoctor(chosen: readonly CheckName[], options: DoctorOptions): Promise<never> {
  const names = checkNames.filter((name) => chosen.length === 0 || chosen.includes(name));
  const lines = await examineAll(names, { ...options, timeout: Math.min(Math.ceil(options.timeout), longestTimer) });
  const text = isDataFormat(options.output) ? formatData(lines, options.output) : formatTable(lines);
  await new Promise((resolve) => process.stdout.write(`${text}\n`, resolve));
  // What was given up on, such as a name lookup, could keep the process alive.
  process.exit(lines.some(({ status }) => status === "failed") ? 1 : 0);
}
