import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@ingot/kube";
import type { ProcessName, Stack } from "@ingot/stack";
import { isAlive, writeStackFile } from "../stack-file.ts";

const checkMs = 250;
const longestPauseMs = 30_000;

/** Starts again whatever process of the stack dies, as Kubernetes would, until it is disposed of. */
export function supervise(stack: Stack, say: (text: string) => void): AsyncDisposable {
  const halt = new AbortController();
  const { signal } = halt;
  let saved = Promise.resolve();

  function save(): void {
    saved = saved
      .then(() => (signal.aborted ? undefined : writeStackFile(stack)))
      .catch((error: unknown) => say(`Cannot update stack.json: ${messageOf(error)}`));
  }

  async function watch(name: ProcessName): Promise<never> {
    for (let pause = checkMs; ;) {
      await sleep(pause, undefined, { signal });
      const pid = stack.pids()[name];
      if (isAlive(pid)) continue;

      say(`${name} (pid ${pid}) has ended. Starting it again.`);
      try {
        await stack.restart(name);
        signal.throwIfAborted();
        say(`${name} is running again, as pid ${stack.pids()[name]}.`);
        pause = checkMs;
      } catch (error) {
        signal.throwIfAborted();
        // Of the log that the message quotes, the last line has the cause. This repeats at every try.
        const [what, ...log] = messageOf(error).split("\n");
        say([what, ...log.slice(-1)].join("\n"));
        pause = Math.min(pause * 4, longestPauseMs);
      }
      save();
    }
  }

  // They end only by the abort. One that is waiting for a start ends when the stack stops that process.
  for (const name of Object.keys(stack.pids())) watch(name as ProcessName).catch(() => undefined);
  return {
    async [Symbol.asyncDispose]() {
      halt.abort();
      await saved;
    },
  };
}
