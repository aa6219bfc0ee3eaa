import { setTimeout as sleep } from "node:timers/promises";
import { type Server, servers } from "@ingot/api";
import type { Cache, Client } from "@ingot/kube";
import { isDueToBoot } from "@ingot/operations";
import { counted } from "@ingot/operations/text";
import { withCluster } from "../cluster.ts";
import { commandName } from "../command-name.ts";
import { Nats, type NatsOptions } from "../nats.ts";
import { formatData, isDataFormat } from "../output.ts";
import { note, serversNamed, subjectOfServer } from "./batch.ts";
import { Glances } from "./glances.ts";
import { untilReaderLeaves } from "./reader.ts";
import { ServerTable } from "./table.ts";

export interface ServersOptions extends NatsOptions {
  selector?: string;
  output: "table" | "wide" | "json" | "yaml" | "name";
  stuck?: boolean;
  watch?: boolean;
  showLabels?: boolean;
  headers: boolean;
}

const refreshMs = 10_000;

const isTable = ({ output }: ServersOptions): boolean => output === "table" || output === "wide";

function whyEmpty({ selector, stuck }: ServersOptions): string {
  if (stuck) return "No server is stuck.";
  if (selector) return `No Server has the labels ${selector}.`;
  return `There are no Servers yet. Boot a machine from the network; if it does not appear, run: ${commandName} why MAC`;
}

/** Prints servers one by one, or many at a time. A row comes again only if more has changed than its age. */
function printerFor(options: ServersOptions, glances: Glances): (some: Server[], phase?: string) => void {
  const { output } = options;
  const table = new ServerTable(options);
  const printed = new Map<string, string>();
  let titles = options.headers ? [table.titles] : [];
  const isNews = (server: Server, phase: string | undefined): boolean => {
    const { uid } = server.metadata;
    const row = table.rowOf(server, glances.at(server), { phaseSince: "" }).join("\n");
    if (phase) return printed.delete(uid);
    if (printed.get(uid) === row) return false;
    printed.set(uid, row);
    return true;
  };
  return (all, phase) => {
    if (isDataFormat(output)) {
      for (const server of all) console.log(`${output === "yaml" ? "---\n" : ""}${formatData(server, output)}`);
      return;
    }
    const some = options.watch ? all.filter((server) => isNews(server, phase)) : all;
    if (some.length === 0) return;
    const rowOf = (server: Server): string[] => table.rowOf(server, glances.at(server), phase ? { phase } : {});
    console.log(
      output === "name" ? some.map(subjectOfServer).join("\n") : table.format([...titles, ...some.map(rowOf)]),
    );
    titles = [];
  };
}

/** A cache retries for ever and in silence. A person wants to be told, and a refusal will not pass. */
async function supervise(cache: Cache<Server>, signal: AbortSignal): Promise<void> {
  let wasLost = false;
  while (!signal.aborted) {
    const { fault, synced, stale } = cache;
    if (fault && (!synced || fault.includes(" is forbidden: "))) throw new Error(fault);
    const isLost = synced && stale;
    if (isLost !== wasLost) note(isLost ? "Lost the API server. Trying again." : "Watching again.");
    wasLost = isLost;
    await sleep(200);
  }
}

async function watch(
  kube: Client,
  glances: Glances,
  named: Server[] | undefined,
  options: ServersOptions,
): Promise<void> {
  const names = named && new Set(named.map(({ metadata }) => metadata.name));
  const isWanted = ({ metadata }: Server): boolean => names?.has(metadata.name) ?? true;
  const fieldSelector = names?.size === 1 ? `metadata.name=${[...names].join()}` : undefined;
  const cache = kube.cache(servers, { labelSelector: options.selector, fieldSelector });
  const print = printerFor(options, glances);
  const ended = new AbortController();
  const signal = AbortSignal.any([untilReaderLeaves(), ended.signal]);

  const follow = async (): Promise<void> => {
    await cache.start();
    if (cache.size === 0) note(whyEmpty(options));
    print(cache.values().filter(isWanted));
    cache.onChange((now, before) => {
      const server = now ?? before;
      if (server && isWanted(server)) print([server], now ? undefined : options.selector ? "Gone" : "Deleted");
    });
    while (isTable(options) && !signal.aborted) {
      await glances.refresh(cache.values().filter(isWanted));
      print(cache.values().filter((server) => isWanted(server) && isDueToBoot(server)));
      await sleep(refreshMs, undefined, { signal }).catch(() => undefined);
    }
  };
  await Promise.all([follow(), supervise(cache, signal)]).finally(() => ended.abort());
}

async function list(glances: Glances, found: Server[], isOne: boolean, options: ServersOptions): Promise<void> {
  if (options.stuck || isTable(options)) await glances.refresh(found);
  if (options.stuck && glances.gap) note(`A failed network boot may not show. ${glances.gap}`);
  const stuck = found.filter((server) => glances.at(server).standing === "stuck");
  const items = options.stuck ? stuck : found;
  if (isDataFormat(options.output)) {
    console.log(formatData(isOne && items[0] ? items[0] : { apiVersion: "v1", kind: "List", items }, options.output));
    return;
  }
  if (items.length === 0) note(whyEmpty(options));
  printerFor(options, glances)(items);
  const [first] = stuck;
  if (first && process.stdout.isTTY) {
    note(`\nStuck: ${counted(stuck.length, "server")}. Ask: ${commandName} why ${first.metadata.name}`);
  }
}

export function listServers(words: string[], options: ServersOptions): Promise<void> {
  return withCluster(options, async (kube, place) => {
    const named = words.length > 0 ? (await serversNamed(kube, words)).map(({ server }) => server) : undefined;
    if (named?.length === 0) return;
    await using nats = new Nats(kube, place, options);
    const glances = new Glances(nats);
    if (options.watch) await watch(kube, glances, named, options);
    else {
      const found = named ?? (await kube.list(servers, { labelSelector: options.selector, pageSize: 1000 }));
      await list(glances, found, words.length === 1, options);
    }
  });
}
