import { servers } from "@ingot/api";
import { ApiError, type Client } from "@ingot/kube";
import { counted } from "@ingot/operations/text";
import { type KubectlOptions, namespaceOf, withCluster } from "../cluster.ts";
import { explainFailure } from "../failure.ts";
import type { DataFormat } from "../output.ts";
import type { Settings } from "./change.ts";
import { decode, readInput } from "./input.ts";
import { isListing, readListing } from "./listing.ts";
import { type Plan, planImport } from "./plan.ts";
import { faultReport, printIgnored, printNotes, printResults } from "./report.ts";
import { readSheet } from "./sheet.ts";
import { BadRow } from "./table.ts";
import { carryOut, prepare, type Write } from "./write.ts";

export interface ImportOptions extends KubectlOptions, Omit<Settings, "namespace"> {
  dryRun?: boolean;
  output: "table" | DataFormat;
}

const rowsAtOnce = 8;

/** After a failure it starts no more, and waits for those under way. A terminal is shown how far it has got. */
async function forEachRow<T>(doing: string, rows: readonly T[], work: (row: T) => Promise<void>): Promise<void> {
  const queue = rows.entries();
  const failures: unknown[] = [];
  const show = (text: string): void => {
    if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${text}`);
  };
  const worker = async (): Promise<void> => {
    for (const [index, row] of queue) {
      if (failures.length > 0) return;
      show(`${doing} row ${index + 1} of ${rows.length}`);
      await work(row).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: rowsAtOnce }, worker));
  show("");
  if (failures.length > 0) throw failures[0];
}

/** Whether it is the row that was refused, and not the person or the cluster that failed. */
function isAboutRow(error: unknown): error is Error {
  if (!(error instanceof ApiError)) return error instanceof BadRow;
  return [400, 403, 409, 413, 422].includes(error.code) && !/User ".*" cannot /.test(error.message);
}

/** Has the API server and its webhooks judge every write. What they refuse is added to the plan's faults. */
async function rehearse(kube: Client, { changes, faults }: Plan): Promise<Write[]> {
  const writes: Write[] = [];
  await forEachRow("Checking", changes, async (change) => {
    try {
      const write = await prepare(kube, change);
      await carryOut(kube, write, { dryRun: true });
      writes.push(write);
    } catch (error) {
      if (!isAboutRow(error)) throw error;
      faults.push({ line: change.line, message: error.message });
    }
  });
  return writes.sort((a, b) => a.line - b.line);
}

async function perform(kube: Client, writes: readonly Write[], unit: string): Promise<void> {
  let done = 0;
  let failedAt: number | undefined;
  try {
    await forEachRow("Writing", writes, async (write) => {
      await carryOut(kube, write, { dryRun: false }).catch((error: unknown) => {
        failedAt ??= write.line;
        throw error;
      });
      done++;
    });
  } catch (cause) {
    const state = `The import stopped after ${done} of ${counted(writes.length, "row")}. Run it again to finish.`;
    throw new Error(`${unit} ${failedAt ?? ""}: ${explainFailure(cause)}\n${state}`, { cause });
  }
}

export async function importSheet(file: string, options: ImportOptions): Promise<void> {
  const text = decode(await readInput(file));
  const table = isListing(text) ? readListing(text) : readSheet(text);
  printIgnored(table);
  await withCluster(options, async (kube) => {
    const plan = planImport(table, await kube.list(servers), { ...options, namespace: namespaceOf(kube, options) });
    const writes = await rehearse(kube, plan);
    if (plan.faults.length > 0) throw new Error(faultReport(plan.faults, table.unit));
    if (!options.dryRun) await perform(kube, writes, table.unit);
    printResults(writes, table.unit, options);
    printNotes(
      [...plan.notes, ...writes.flatMap(({ line, notes }) => notes.map((message) => ({ line, message })))],
      table.unit,
    );
  });
}
