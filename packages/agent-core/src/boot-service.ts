import type { Source } from "@ingot/disk-image";
import { splitHostPort } from "@ingot/endpoint";
import type { Agent } from "./agent.ts";
import { type Answer, httpGet } from "./http-get.ts";
import { messageOf } from "./text.ts";
import { backOff } from "./timing.ts";

export class DownloadFailed extends Error {}

type Fetcher = Pick<Agent, "host" | "args" | "timing" | "log">;

/** Rejects unless the answer is a success. No message has the path, whose query may say who the machine is. */
export async function askBootService(
  { host, args, timing }: Fetcher,
  path: string,
  signal: AbortSignal,
  headers: string[] = [],
): Promise<Answer> {
  const server = splitHostPort(args.bootService);
  if (!server) throw new Error("the kernel argument sidero.endpoint does not say where boot-service is");
  const localAddress = host.sourceAddress?.(server.host);
  const answer = await httpGet(path, headers, { server, localAddress, silenceMs: timing.callMs, signal });
  if (answer.status === 200 || answer.status === 206) return answer;
  for await (const start of answer.body)
    throw new Error(`it answered ${answer.status}: ${start.toString("utf8", 0, 200).trim()}`);
  throw new Error(`it answered ${answer.status}`);
}

/** A file of boot-service's. A stream that breaks is taken up where it broke, on whichever replica answers. */
export function fileOnBootService(agent: Fetcher, path: string, signal: AbortSignal): Source {
  const { timing, log } = agent;
  return async function* (start, end) {
    let [position, stop] = [start, end ?? Infinity];
    let trouble = { since: 0, failures: 0 };
    while (position < stop) {
      try {
        const range = `Range: bytes=${position}-${end === undefined ? "" : end - 1}`;
        await using answer = await askBootService(agent, path, signal, [range]);
        const [, first, last] = /^bytes (\d+)-(\d+)\//.exec(answer.header("content-range") ?? "") ?? [];
        if (Number(first) !== position) throw new Error("it sent another range than was asked for");
        stop = Number(last) + 1;
        for await (const chunk of answer.body) {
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
