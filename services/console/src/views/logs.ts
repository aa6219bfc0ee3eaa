import { Code, ConnectError } from "@connectrpc/connect";
import { servers } from "@ingot/api";
import { messageOf } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import type { MachineEvent } from "@ingot/proto";
import type { WatchLogsResponseSchema } from "@ingot/proto/console";
import type { Person } from "../access/person.ts";
import type { Context } from "../context.ts";
import { inert } from "../inert.ts";
import { ticks } from "../streams/ticks.ts";
import { type Plain, stepOf } from "./parts.ts";

/** For a reader that is further behind than this, the older lines are dropped. */
const linesHeld = 2000;

export async function* followLogs(
  { caches, timeline }: Context,
  person: Person,
  name: string,
  asked: AbortSignal,
): AsyncGenerator<Plain<typeof WatchLogsResponseSchema>> {
  const check = (): Promise<void> => person.must({ verb: "get", kind: servers, subresource: "log", name });
  await check();
  const server = caches.servers.get(name);
  if (!server) throw new ConnectError("There is no such Server.", Code.NotFound);

  const ended = new AbortController();
  const signal = AbortSignal.any([asked, ended.signal]);
  const state: { waiting?: MachineEvent[]; fault?: string; wake?: () => void } = {};
  timeline
    .follow({ server: name, macs: macsOf(server), logs: true }, signal, (events) => {
      state.waiting = [...(state.waiting ?? []), ...events].slice(-linesHeld);
      state.wake?.();
    })
    .catch((error: unknown) => {
      state.fault = messageOf(error);
      ended.abort();
    });
  try {
    for await (const _ of ticks([{ onChange: (wake) => ((state.wake = wake), () => undefined) }], signal)) {
      await check();
      if (state.waiting) yield inert({ lines: state.waiting.splice(0).map(stepOf) });
    }
  } finally {
    ended.abort();
  }
  if (state.fault) throw new ConnectError(state.fault, Code.Unavailable);
}
