import { setTimeout as sleep } from "node:timers/promises";
import { timeOf } from "@ingot/events";
import { messageOf } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import { stepKey, stepName } from "@ingot/operations";
import { type MachineEvent, Step } from "@ingot/proto";
import { withCluster } from "../cluster.ts";
import { findServer } from "../find-server.ts";
import { Nats, type NatsOptions } from "../nats.ts";
import { printable } from "../terminal.ts";
import { note } from "./batch.ts";
import { untilReaderLeaves } from "./reader.ts";

export interface LogsOptions extends NatsOptions {
  follow?: boolean;
  since?: number;
  tail?: number;
  all?: boolean;
  output: "text" | "json";
}

type Query = Parameters<Awaited<ReturnType<Nats["timeline"]>>["read"]>[0];

/** More than NATS keeps of one machine. */
const linesRemembered = 10_000;
const retryMs = 1000;

const isMachines = ({ step }: MachineEvent): boolean => step === Step.MACHINE_LOG || step === Step.TALOS_EVENT;

/** The agent speaks only to agent-api, which puts its reports on the timeline. */
const isAgents = ({ source }: MachineEvent): boolean => source === "agent-api";

function lineOf(event: MachineEvent, { output }: LogsOptions): string {
  const { detail, warning } = event;
  const time = new Date(timeOf(event)).toISOString();
  const source = isMachines(event) ? "machine" : isAgents(event) ? "agent" : event.source;
  if (output === "json") return printable(JSON.stringify({ time, source, step: stepKey(event), detail, warning }));
  const text = isMachines(event) ? detail : [stepName(event), detail].filter(Boolean).join(": ");
  return printable(`${time}  ${source.padEnd(7)}  ${warning ? "WARNING: " : ""}${text}`);
}

function linesOf(events: readonly MachineEvent[], options: LogsOptions): string[] {
  const wanted = options.all ? events : events.filter((event) => isMachines(event) || isAgents(event));
  return wanted.map((event) => lineOf(event, options));
}

function tailOf(lines: string[], { tail = -1 }: LogsOptions): string[] {
  return tail < 0 ? lines : lines.slice(Math.max(lines.length - tail, 0));
}

function print(lines: string[]): void {
  if (lines.length > 0) console.log(lines.join("\n"));
}

/** Once it has had an answer, it outlasts NATS: each new connection replays all, and only what is new is printed. */
async function follow(nats: Nats, query: Query, options: LogsOptions): Promise<void> {
  const signal = untilReaderLeaves();
  const seen = new Set<string>();
  let link = "new" as "new" | "up" | "lost";
  const take = (events: MachineEvent[]): void => {
    const lines = linesOf(events, options);
    if (link === "lost") note("Following again.");
    if (link === "new") print(tailOf(lines, options));
    else print(link === "up" ? lines : lines.filter((line) => !seen.has(line)));
    link = "up";
    for (const line of lines) seen.add(line);
    for (const line of seen) {
      if (seen.size <= linesRemembered) break;
      seen.delete(line);
    }
  };
  while (!signal.aborted) {
    try {
      await (await nats.timeline()).follow(query, signal, take);
    } catch (error) {
      if (link === "new") throw error;
      if (link === "up") note(`${messageOf(error)} Trying again.`);
      link = "lost";
      await sleep(retryMs);
    }
  }
}

export function logs(word: string, options: LogsOptions): Promise<void> {
  return withCluster(options, async (kube, place) => {
    const server = await findServer(kube, word);
    const since = options.since === undefined ? undefined : new Date(Math.max(Date.now() - options.since, 0));
    const query = { server: server.metadata.name, macs: macsOf(server), since, logs: true };
    await using nats = new Nats(kube, place, options);
    if (options.follow) {
      await follow(nats, query, options);
      return;
    }
    const lines = linesOf(await (await nats.timeline()).read(query), options);
    print(tailOf(lines, options));
    if (lines.length === 0) note(`NATS holds no lines of Server ${query.server}${since ? " from that time" : ""}.`);
  });
}
