import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { eventually } from "@ingot/local-cluster";

const CLI = join(import.meta.dirname, "../../packages/cli/dist/main.js");

export interface SerialSession extends AsyncDisposable {
  /** Everything on stdout so far. In a terminal, stderr is there too. */
  readonly shown: string;
  readonly errors: string;
  /** The exit code. */
  readonly exited: Promise<number | null>;
  type(keys: string): void;
  endInput(): void;
  shows(text: string | RegExp): Promise<void>;
}

interface Options {
  kubeconfig: string;
  /** Runs it in a terminal, in this shell line, where "$@" is the command. */
  terminal?: string;
}

/** Runs `ingot console`. */
export function startSerialSession(args: string[], { kubeconfig, terminal }: Options): SerialSession {
  const words = [CLI, "console", ...args];
  const quoted = [process.execPath, ...words].map((word) => `'${word}'`).join(" ");
  const env = { ...process.env, KUBECONFIG: kubeconfig, SHELL: "/bin/sh" };
  const child = terminal
    ? spawn("script", ["-qec", `set -- ${quoted}; ${terminal}`, "/dev/null"], { env })
    : spawn(process.execPath, words, { env });
  child.stdin.on("error", () => undefined);
  const session = {
    shown: "",
    errors: "",
    exited: once(child, "close").then(([code]) => code as number | null),
    type: (keys: string) => void child.stdin.write(keys),
    endInput: () => void child.stdin.end(),
    shows: (text: string | RegExp) =>
      eventually(() => {
        if (typeof text === "string" ? session.shown.includes(text) : text.test(session.shown)) return;
        throw new Error(
          `It does not show ${String(text)}, but ${JSON.stringify(session.shown.slice(-2000) + session.errors)}`,
        );
      }),
    async [Symbol.asyncDispose]() {
      child.kill();
      await session.exited;
    },
  };
  child.stdout.setEncoding("utf8").on("data", (text: string) => (session.shown += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (session.errors += text));
  return session;
}
