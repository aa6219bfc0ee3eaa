import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { Failure } from "./report.js";

/**
 * @typedef {object} Options
 * @property {string} [cwd]
 * @property {NodeJS.ProcessEnv} [env]
 * @property {import("node:child_process").StdioOptions} [stdio]
 * @property {boolean} [withoutNpm] No npm stands between us and the user, so SIGHUP and a lost parent need no cover.
 */

/** One Ctrl-C arrives twice, from the terminal and from npm. Signals this close together count as one. */
const echoMs = 1000;

const parent = process.ppid;

/**
 * Runs a program to its end. It gets a process group of its own, so that each signal reaches it and its children
 * exactly once, whether that was sent to npm alone or to npm's whole group. The group never outlives this process.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 * @returns {Promise<{ code: number, interruptedBy?: NodeJS.Signals }>} `code` is what a shell would report.
 */
export async function run(command, args, { withoutNpm = false, ...options } = {}) {
  const child = spawn(command, args, { stdio: "inherit", ...options, detached: true });
  if (child.pid === undefined) {
    const [error] = await once(child, "error");
    throw new Failure(`Could not run ${command} (${error.code}). Check that it exists and is executable.`, 127);
  }

  // The kernel closes the guard's stdin even if this process is killed outright.
  const script = 'read -r _; kill -s KILL -- "-$1"';
  const guard = spawn("/bin/sh", ["-c", script, "ingot-guard", String(child.pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const guardDone = once(guard, "exit");
  const stopForwarding = forwardSignals(child.pid, withoutNpm);

  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, "exit"));
  guard.stdin.destroy();
  await guardDone;
  return { code: code ?? exitCodeOf(signal), interruptedBy: stopForwarding() };
}

/** @param {NodeJS.Signals} signal */
export function exitCodeOf(signal) {
  return 128 + constants.signals[signal];
}

/**
 * @param {number} group
 * @param {boolean} withoutNpm
 * @returns {() => NodeJS.Signals | undefined} Ends the forwarding, and tells which signal asked us to stop, if any did.
 */
function forwardSignals(group, withoutNpm) {
  /** @type {NodeJS.Signals | undefined} */
  let interruptedBy;
  let interruptedAt = -Infinity;

  /** @param {NodeJS.Signals} signal */
  const send = (signal) => {
    try {
      process.kill(-group, signal);
    } catch {
      // The group has just ended.
    }
  };
  /** @param {NodeJS.Signals} signal */
  const interrupt = (signal) => {
    if (performance.now() - interruptedAt < echoMs) return;
    interruptedAt = performance.now();
    interruptedBy = signal;
    send(signal);
  };
  // The kernel ignores SIGTSTP for a group in a session of its own.
  const suspend = () => {
    send("SIGSTOP");
    process.kill(process.pid, "SIGSTOP");
  };
  const handlers = Object.entries({
    SIGINT: interrupt,
    SIGTERM: interrupt,
    SIGHUP: () => interrupt(withoutNpm ? "SIGHUP" : "SIGTERM"),
    SIGTSTP: suspend,
    SIGCONT: send,
    SIGWINCH: send,
  });
  for (const [signal, handler] of handlers) process.on(signal, handler);

  // npm passes on SIGINT and SIGTERM, and dies alone of any other signal.
  const orphanCheck = setInterval(() => {
    if (!withoutNpm && process.ppid !== parent && !interruptedBy) interrupt("SIGTERM");
  }, 250);

  return () => {
    clearInterval(orphanCheck);
    // The echo of a signal must not kill us before we have passed on the program's exit code.
    if (!interruptedBy) for (const [signal, handler] of handlers) process.off(signal, handler);
    return interruptedBy;
  };
}
