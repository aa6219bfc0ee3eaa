import { type Server, servers } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { explainFailure } from "../failure.ts";
import { type Found, serverFinder } from "../find-server.ts";
import { printableLines } from "../terminal.ts";

const atOnce = 16;

export const say = (text: string): void => console.log(printableLines(text));

/** For people, so not on standard output. */
export const note = (text: string): void => console.error(printableLines(text));

/** The command goes on with the others, and ends with 1. */
export function reportFailure(error: unknown, subject?: string): void {
  note(`ingot: ${subject ? `${subject}: ` : ""}${explainFailure(error)}`);
  process.exitCode = 1;
}

/** What `work` made of each item for which it did not fail, in their order. */
export async function forEach<T, R>(
  items: readonly T[],
  subjectOf: (item: T) => string | undefined,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[][] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) {
      try {
        results[index] = [await work(item)];
      } catch (error) {
        reportFailure(error, subjectOf(item));
      }
    }
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
  return results.flat();
}

export const subjectOfServer = ({ metadata }: Server): string => `server/${metadata.name}`;

/** Each Server once. A word that names none is reported. */
export async function serversNamed(kube: Client, words: readonly string[]): Promise<Found[]> {
  const found = await forEach(words, () => undefined, serverFinder(kube));
  return [...new Map(found.map((each) => [each.server.metadata.name, each])).values()];
}

export interface Target {
  server: Server;
  by: Found["by"] | "selector";
}

export async function targetsOf(kube: Client, words: readonly string[], selector?: string): Promise<Target[]> {
  if (!selector) return serversNamed(kube, words);
  const selected = await kube.list(servers, { labelSelector: selector });
  if (selected.length === 0) throw new Error(`No Server has the labels ${selector}.`);
  return selected.map((server) => ({ server, by: "selector" }));
}
