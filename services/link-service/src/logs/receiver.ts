import { createServer, type Server, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubeObject } from "@ingot/api";
import { allocationOf, ownerOf } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { RateLimiter } from "@ingot/service";
import type { Context } from "../context.ts";
import type { Bound } from "../nodes.ts";
import { BadStream, JsonStream, type JsonObject } from "./json-stream.ts";
import { lineFor, stepFor } from "./line.ts";

const connectionsPerMachine = 8;
const pauseMs = 50;

/** Prints what machines log, and puts it on their timelines. */
export function logReceiver(context: Context, metalMachines: { get(key: string): KubeObject | undefined }): Server {
  const { nodes, meters, log, timeline } = context;
  // A line costs one for each KiB begun. The bursts hold the kernel's log of a boot, which comes all at once.
  const printing = new RateLimiter({ perSecond: 200, burst: 5000 });
  const storing = new RateLimiter({ perSecond: 10, burst: 2000 });
  const storingAll = new RateLimiter({ perSecond: 500, burst: 10_000 });
  const complaints = new RateLimiter({ perSecond: 1 / 60, burst: 3 });
  const open = new Map<string, Socket[]>();

  function deliver(object: JsonObject, { binding }: Bound): void {
    const server = binding.metadata.name;
    process.stdout.write(`${lineFor(object, binding, metalMachines.get(ownerOf(binding)))}\n`);
    meters.logLines.inc();
    const step = stepFor(object);
    if (!step || !storing.allow(server) || !storingAll.allow("")) return;
    timeline.publish({ ...step, step: Step.MACHINE_LOG, server, allocation: allocationOf(binding) });
  }

  /** Resolves with why we gave up on the connection, unless the machine ended it. */
  async function read(socket: Socket, source: string): Promise<string | undefined> {
    const uid = nodes.at(source)?.binding.metadata.uid;
    if (uid === undefined) return "UnknownSource";
    const stream = new JsonStream();
    for await (const chunk of socket) {
      for (const { object, bytes } of stream.push(chunk as Buffer)) {
        // Not reading makes the machine wait, where dropping would lose its lines.
        for (let cost = Math.ceil(bytes / 1024); cost > 0;) {
          if (!process.stdout.writableNeedDrain && printing.allow(source)) cost--;
          else await sleep(pauseMs);
        }
        const machine = nodes.at(source);
        if (machine?.binding.metadata.uid !== uid) return "AllocationEnded";
        deliver(object, machine);
      }
    }
    return undefined;
  }

  function failed(error: unknown, source: string): string | undefined {
    // Anything else is the connection breaking, as it does at every restart of a machine.
    if (!(error instanceof BadStream)) return undefined;
    const server = nodes.at(source)?.server.metadata.name;
    if (complaints.allow(source)) log.warn({ server }, `Closed a log connection: ${error.message}`);
    return "BadJson";
  }

  return createServer((socket) => {
    const source = socket.remoteAddress ?? "";
    const sockets = [...(open.get(source) ?? []), socket];
    // The oldest goes, because a machine that restarts leaves its connections behind.
    if (sockets.length > connectionsPerMachine) sockets.shift()?.destroy();
    open.set(source, sockets);

    socket.on("error", () => undefined);
    void read(socket, source)
      .catch((error: unknown) => failed(error, source))
      .then((reason) => {
        socket.destroy();
        if (reason) meters.logsClosed.inc({ reason });
        const left = open.get(source)?.filter((other) => other !== socket) ?? [];
        if (left.length > 0) open.set(source, left);
        else open.delete(source);
      });
  });
}
