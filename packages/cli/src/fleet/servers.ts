import { setTimeout as sleep } from "node:timers/promises";
import { type Server, servers } from "@ingot/api";
import type { Cache, Client } from "@ingot/kube";
import { glanceAt } from "@ingot/operations";
import { counted } from "@ingot/operations/text";
import { type KubectlOptions, withCluster } from "../cluster.ts";
import { commandName } from "../command-name.ts";
import { formatData, isDataFormat } from "../output.ts";
import { note, serversNamed, subjectOfServer } from "./batch.ts";
import { untilReaderLeaves } from "./reader.ts";
import { ServerTable } from "./table.ts";

export interface ServersOptions extends KubectlOptions {
  selector?: string;
  output: "table" | "wide" | "json" | "yaml" | "name";
  stuck?: boolean;
  watch?: boolean;
  showLabels?: boolean;
  headers: boolean;
}

const isStuck = (server: Server): boolean => glanceAt(server).standing === "stuck";

function whyEmpty({ selector, stuck }: ServersOptions): string {
  if (stuck) return "No server is stuck.";
  if (selector) return `No Server has the labels ${selector}.`;
  return `There are no Servers yet. Boot a machine from the network; if it does not appear, run: ${commandName} why MAC`;
}

/** Prints servers one by one, or many at a time. */
function printerFor(options: ServersOptions, table: ServerTable): (some: Server[], phase?: string) => void {
  const { output } = options;
  let titles = options.headers ? [table.titles] : [];
  return (some, phase) => {
    if (some.length === 0) return;
    if (output === "name") {
      console.log(some.map(subjectOfServer).join("\n"));
      return;
    }
    if (isDataFormat(output)) {
      for (const server of some) console.log(`${output === "yaml" ? "---\n" : ""}${formatData(server, output)}`);
      return;
    }
    console.log(table.format([...titles, ...some.map((server) => table.rowOf(server, phase ? { phase } : {}))]));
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

async function watch(kube: Client, named: Server[] | undefined, options: ServersOptions): Promise<void> {
  const names = named && new Set(named.map(({ metadata }) => metadata.name));
  const isWanted = ({ metadata }: Server): boolean => names?.has(metadata.name) ?? true;
  const fieldSelector = names?.size === 1 ? `metadata.name=${[...names].join()}` : undefined;
  const cache = kube.cache(servers, { labelSelector: options.selector, fieldSelector });
  const table = new ServerTable(options);
  const print = printerFor(options, table);

  const follow = async (): Promise<void> => {
    await cache.start();
    if (cache.size === 0) note(whyEmpty(options));
    print(cache.values().filter(isWanted));
    cache.onChange((now, before) => {
      const server = now ?? before;
      if (!server || !isWanted(server)) return;
      if (!now) print([server], options.selector ? "Gone" : "Deleted");
      else if (!before || isDataFormat(options.output) || table.differ(now, before)) print([now]);
    });
  };
  await Promise.all([follow(), supervise(cache, untilReaderLeaves())]);
}

export function listServers(words: string[], options: ServersOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const named = words.length > 0 ? (await serversNamed(kube, words)).map(({ server }) => server) : undefined;
    if (named?.length === 0) return;
    if (options.watch) return watch(kube, named, options);

    const found = named ?? (await kube.list(servers, { labelSelector: options.selector, pageSize: 1000 }));
    const items = options.stuck ? found.filter(isStuck) : found;
    if (isDataFormat(options.output)) {
      const one = words.length === 1 ? items[0] : undefined;
      console.log(formatData(one ?? { apiVersion: "v1", kind: "List", items }, options.output));
      return;
    }
    if (items.length === 0) {
      note(whyEmpty(options));
      return;
    }
    printerFor(options, new ServerTable(options))(items);
    const stuck = process.stdout.isTTY ? items.filter(isStuck) : [];
    const [first] = stuck;
    if (first) note(`\nStuck: ${counted(stuck.length, "server")}. Ask: ${commandName} why ${first.metadata.name}`);
  });
}
