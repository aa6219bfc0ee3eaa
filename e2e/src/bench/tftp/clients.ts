import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { findProgram } from "@ingot/local-cluster";
import { type Cable, SERVER_ADDRESS } from "../../measure/cable.ts";

const PATIENCE_MS = 120_000;

export interface Download {
  name: string;
  content: Buffer;
  /** Where the clients put their copies. */
  dir: string;
  clients: number;
  /** As atftp takes them: "blksize 1468". */
  options: string[];
}

interface Clients {
  /** Tells them all to fetch the file, and waits for the last to end. */
  fetch(): Promise<unknown>;
  /** Counts those that do not have exactly the file, and deletes the copies. */
  countFailures(): Promise<number>;
}

/** Starts each atftp as far as its prompt, so that they really ask at once, and starting them is not measured. */
export async function lineUpClients(
  cable: Cable,
  { name, content, dir, clients, options }: Download,
): Promise<Clients> {
  const flags = [...options.flatMap((option) => ["--option", option]), SERVER_ADDRESS];
  const { command, args } = cable.atClient(await findProgram("atftp"), flags);
  const waiting = await Promise.all(
    Array.from({ length: clients }, async (_, index) => {
      const child = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"], timeout: PATIENCE_MS });
      const ended = once(child, "exit");
      // One that has died is counted by its missing copy.
      child.stdin.on("error", () => undefined);
      await Promise.race([once(child.stdout, "data"), ended]);
      return { child, ended, copy: join(dir, `copy-${index}`) };
    }),
  );
  return {
    fetch() {
      for (const { child, copy } of waiting) child.stdin.end(`get ${name} ${copy}\nquit\n`);
      return Promise.all(waiting.map(({ ended }) => ended));
    },
    async countFailures() {
      let failures = 0;
      for (const { copy } of waiting) {
        const received = await readFile(copy).catch(() => undefined);
        if (!received?.equals(content)) failures++;
        await rm(copy, { force: true });
      }
      return failures;
    },
  };
}
