import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Source } from "@ingot/disk-image";
import { splitHostPort } from "@ingot/endpoint";
import type { Agent } from "./agent.ts";
import { messageOf } from "./text.ts";
import { backOff } from "./timing.ts";

export class DownloadFailed extends Error {}

type Fetcher = Pick<Agent, "host" | "args" | "timing" | "log">;

/** Rejects unless the answer is a success. No message has the path, whose query may say who the machine is. */
export async function askBootService(
  { host, args, timing }: Fetcher,
  path: string,
  signal: AbortSignal,
  headers: Record<string, string> = {},
): Promise<IncomingMessage> {
  const server = splitHostPort(args.bootService);
  if (!server) throw new Error("the kernel argument sidero.endpoint does not say where boot-service is");
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { ...server, path, headers, signal, agent: false, timeout: timing.callMs };
    const request = get({ ...options, localAddress: host.sourceAddress?.(server.host) }, resolve).on("error", reject);
    request.on("timeout", () => request.destroy(new Error(`it was silent for ${timing.callMs / 1000} s`)));
  });
  if (response.statusCode === 200 || response.statusCode === 206) return response;
  throw new Error(`it answered ${response.statusCode ?? 0}: ${(await text(response)).slice(0, 200).trim()}`);
}

/** A file of boot-service's. A stream that breaks is taken up where it broke, on whichever replica answers. */
export function fileOnBootService(agent: Fetcher, path: string, signal: AbortSignal): Source {
  const { timing, log } = agent;
  return async function* (start, end) {
    let [position, stop] = [start, end ?? Infinity];
    let trouble = { since: 0, failures: 0 };
    while (position < stop) {
      try {
        const range = `bytes=${position}-${end === undefined ? "" : end - 1}`;
        const response = await askBootService(agent, path, signal, { range });
        const [, first, last] = /^bytes (\d+)-(\d+)\//.exec(response.headers["content-range"] ?? "") ?? [];
        if (Number(first) !== position) response.destroy(new Error("it sent another range than was asked for"));
        else stop = Number(last) + 1;
        for await (const chunk of response as AsyncIterable<Buffer>) {
          position += chunk.length;
          trouble = { since: 0, failures: 0 };
          yield chunk;
        }
        if (position < stop) throw new Error("the stream ended early");
      } catch (error) {
        signal.throwIfAborted();
        const why = `The download from boot-service stopped at byte ${position}: ${messageOf(error)}`;
        trouble.since ||= performance.now();
        if (performance.now() - trouble.since >= timing.downloadMs) {
          throw new DownloadFailed(`${why}. Check boot-service and the boot network.`, { cause: error });
        }
        log(why);
        await backOff(trouble.failures++, timing, signal);
      }
    }
  };
}
