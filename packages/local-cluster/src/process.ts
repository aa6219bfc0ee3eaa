import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning } from "./is-running.ts";
import { fileOutput, lastLines, memoryOutput } from "./output.ts";

export interface ProcessOptions {
  /** What errors call it. */
  name: string;
  command: string;
  args: readonly string[];
  /** Laid over this process's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** A file that stdout and stderr are appended to. Without one, only their tail is kept. */
  log?: string;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface RunningProcess extends AsyncDisposable {
  readonly name: string;
  /** The program's own pid, with no wrapper in between. */
  readonly pid: number;
  /** Resolves when the program has ended, for whatever reason. Never rejects. */
  readonly exited: Promise<Exit>;
  /** While it is ending, its last threads may keep its sockets open, so that a probe would take it for ready. */
  state(): "running" | "ending" | "ended";
  /** The last 64 KiB that this run wrote to stdout and stderr. */
  output(): string;
  /** Polls until `probe` stops throwing. If the program ends or `timeout` ms pass first, fails with its last output. */
  ready(probe: () => unknown, options?: { timeout?: number }): Promise<void>;
  /** Sends SIGTERM, and SIGKILL after `grace` ms (10 s; 0 kills at once). */
  stop(options?: { grace?: number }): Promise<Exit>;
}

/**
 * Starts a program in a session of its own, so that a terminal's Ctrl-C reaches only this process, which can then
 * stop its children in order. However this process ends, the program and its process group end too.
 */
export function startProcess({ name, command, args, env, cwd, log }: ProcessOptions): RunningProcess {
  const output = log === undefined ? memoryOutput() : fileOutput(log);
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ["ignore", output.stdio, output.stdio],
  });
  output.attach(child);
  // A failure to spawn is thrown just below; Node reports it a second time as an event.
  child.on("error", () => undefined);
  const { pid } = child;
  if (pid === undefined) throw new Error(`Could not start ${name}. Check that ${command} exists and is executable.`);

  const guard = guardGroup(pid);
  child.once("exit", guard.killGroup);
  let exit: Exit | undefined;
  const exited = new Promise<Exit>((resolve) => child.once("close", (code, signal) => resolve({ code, signal }))).then(
    async (result) => {
      await guard.done;
      return (exit = result);
    },
  );

  const failure = (what: string): Error =>
    new Error(`${name} ${what}. The end of ${log ?? "its output"}:\n${lastLines(output.tail(), 20)}`);

  const ready: RunningProcess["ready"] = async (probe, { timeout = 120_000 } = {}) => {
    const deadline = performance.now() + timeout;
    for (let pause = 10; !exit; pause = Math.min(pause * 2, 100)) {
      try {
        await probe();
        return;
      } catch (error) {
        if (performance.now() >= deadline) throw failure(`was not ready after ${timeout / 1000} s (${String(error)})`);
      }
      await sleep(pause);
    }
    throw failure(`ended with ${exit.signal ?? `exit code ${String(exit.code)}`} while starting`);
  };

  const stop: RunningProcess["stop"] = async ({ grace = 10_000 } = {}) => {
    child.kill(grace > 0 ? "SIGTERM" : "SIGKILL");
    const timer = setTimeout(() => child.kill("SIGKILL"), grace);
    const result = await exited;
    clearTimeout(timer);
    return result;
  };

  return {
    name,
    pid,
    exited,
    state() {
      if (exit) return "ended";
      return isRunning(pid) ? "running" : "ending";
    },
    output: () => output.tail(),
    ready,
    stop,
    async [Symbol.asyncDispose]() {
      await stop();
    },
  };
}

/**
 * A shell that waits for its stdin to close, then kills the group. Only this process holds the other end,
 * and the kernel closes that even on SIGKILL. Unlike a parent-death signal, this reaches grandchildren too.
 */
function guardGroup(group: number): { killGroup: () => void; done: Promise<unknown> } {
  const guard = spawn("/bin/sh", ["-c", 'read -r _; kill -s KILL -- "-$1"', "ingot-guard", String(group)], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  return {
    killGroup: () => guard.stdin.destroy(),
    done: new Promise((resolve) => guard.once("exit", resolve).once("error", resolve)),
  };
}
