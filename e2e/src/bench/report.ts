import { availableParallelism, cpus, release, totalmem } from "node:os";
import type { Figure, Target } from "./benchmark.ts";

export interface Result extends Figure {
  median: number;
  peer?: Figure["peer"] & { median: number };
  ratio?: number;
  /** Absent where there is no target. */
  met?: boolean;
}

export interface Report {
  benchmark: string;
  sizes: Record<string, number>;
  hardware: string;
  results: Result[];
}

export function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

function meets(value: number, target: Target): boolean {
  if ("atMost" in target) return value <= target.atMost;
  return "atLeast" in target ? value >= target.atLeast : value < target.under;
}

export function resultOf({ peer: rival, ...figure }: Figure): Result {
  const ours = median(figure.samples);
  const peer = rival && { ...rival, median: median(rival.samples) };
  const ratio = peer && ours / peer.median;
  return { ...figure, median: ours, peer, ratio, met: figure.target && meets(ratio ?? ours, figure.target) };
}

export function describeHardware(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const model = cpus()[0]?.model.trim() ?? process.arch;
  return `${availableParallelism()} cores of ${model}, ${memory} GiB, Linux ${release()}, Node ${process.versions.node}`;
}

const rounded = (value: number): string =>
  value.toLocaleString("en", Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

function describeTarget({ target, ratio, met }: Result): string {
  if (!target) return "";
  const [[kind, limit]] = Object.entries(target) as [[string, number]];
  const words = kind.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
  return `${words} ${rounded(limit)}${ratio === undefined ? "" : "x"}: ${met ? "met" : "MISSED"}`;
}

function rowOf(result: Result): string[] {
  const { name, unit, samples, peer, ratio } = result;
  const amount = (value: number): string => `${rounded(value)} ${unit}`.trim();
  return [
    name,
    amount(result.median),
    samples.length > 1 ? `${rounded(Math.min(...samples))} to ${rounded(Math.max(...samples))}` : "",
    peer ? `${amount(peer.median)} (${peer.name})` : "",
    ratio === undefined ? "" : `${rounded(ratio)}x`,
    describeTarget(result),
  ];
}

export function formatReport({ benchmark, sizes, hardware, results }: Report): string {
  const rows = [["FIGURE", "MEDIAN", "RANGE", "BESIDE", "RATIO", "TARGET"], ...results.map(rowOf)];
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const table = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join("  ")
      .trimEnd(),
  );
  const flags = Object.entries(sizes).map(([name, value]) => `--${name} ${value}`);
  return [`${benchmark} ${flags.join(" ")}`, hardware, "", ...table].join("\n");
}
