import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { peakMiB, resetPeak } from "../../measure/usage.ts";
import { runWrk } from "../../measure/wrk.ts";
import { type Figure, figure, progress } from "../benchmark.ts";
import { digestOfDownload, readSlowly } from "./curl.ts";
import { digestOfFile, MiB, writeLargeFile } from "./files.ts";
import { hugeBytes, type Rig } from "./rig.ts";

/** What any service may hold. */
export const mostMiB = 400;
/** Flat means that a further client costs its connection and no buffer: under half of what one read stream holds. */
const flatKiB = 32;
const loadSeconds = 4;

async function peakDuring<Result>(pid: number, work: () => Promise<Result>): Promise<{ peak: number; result: Result }> {
  resetPeak(pid);
  const result = await work();
  return { peak: peakMiB(pid), result };
}

const peakFigure = (name: string, peak: number): Figure =>
  figure(`peak memory, ${name}`, peak, { under: mostMiB }, "MiB");

/** The bytes that the kernel holds for the open connections of a local port. A container is charged for them too. */
async function queuedKiB(port: number): Promise<number> {
  const local = port.toString(16).toUpperCase().padStart(4, "0");
  const open = new RegExp(String.raw`^ *\d+: \w+:${local} \S+ 01 (\w+):`, "gm");
  const rows = [...(await readFile("/proc/net/tcp", "utf8")).matchAll(open)];
  return rows.reduce((sum, [, queued = ""]) => sum + parseInt(queued, 16), 0) / 1024;
}

export async function memoryByClients(rig: Rig, few: number, many: number): Promise<Figure[]> {
  let queued = 0;
  const loads: Record<string, (clients: number) => Promise<number>> = {
    fast: async (connections) =>
      (await runWrk({ url: rig.initrd.agent, connections, threads: 1, seconds: loadSeconds })).errors,
    async slow(clients) {
      const reading = readSlowly(rig.huge.url, hugeBytes, clients, loadSeconds);
      await sleep(loadSeconds * 750);
      queued = (await queuedKiB(rig.port)) / clients;
      return reading;
    },
  };
  const figures: Figure[] = [];
  let failures = 0;
  for (const [pace, load] of Object.entries(loads)) {
    progress(`Memory with ${few} and ${many} ${pace} clients`);
    await rig.restart();
    const low = await peakDuring(rig.pid, () => load(few));
    const high = await peakDuring(rig.pid, () => load(many));
    failures += low.result + high.result;
    const each = ((high.peak - low.peak) * 1024) / (many - few);
    figures.push(
      peakFigure(`${few} ${pace} clients`, low.peak),
      peakFigure(`${many} ${pace} clients`, high.peak),
      figure(`each further ${pace} client`, each, { under: flatKiB }, "KiB"),
    );
  }
  return [
    ...figures,
    figure("the kernel's queue for a slow client", queued, undefined, "KiB"),
    figure("clients not served", failures, { atMost: 0 }),
  ];
}

export async function largeAsset(rig: Rig, mebibytes: number): Promise<Figure[]> {
  progress(`Fetching and serving ${mebibytes} MiB`);
  const path = join(rig.dir, "large");
  await writeLargeFile(path, mebibytes * MiB);
  const digest = await digestOfFile(path);
  const fetched = await peakDuring(rig.pid, () => rig.addEnvironment("large", digest));
  const served = await peakDuring(rig.pid, () => digestOfDownload(fetched.result));

  let wrong = Number(served.result !== digest);
  const parts = [
    { url: fetched.result, path, range: { start: (mebibytes - 1) * MiB - 1, end: mebibytes * MiB - 1 } },
    { ...rig.huge, range: { start: 2 ** 32 - MiB - 1, end: 2 ** 32 + MiB } },
    { ...rig.huge, range: { start: 2 ** 32 + MiB + 1, end: hugeBytes - 1 } },
  ];
  for (const part of parts) {
    if ((await digestOfDownload(part.url, part.range)) !== (await digestOfFile(part.path, part.range))) wrong++;
  }
  return [
    peakFigure(`fetching ${mebibytes} MiB`, fetched.peak),
    peakFigure(`serving ${mebibytes} MiB`, served.peak),
    figure("wrong digests: whole, and ranges past 2^32", wrong, { atMost: 0 }),
  ];
}
