import { type ChildProcess, spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Outcome, transient } from "../outcome.ts";
import type { Subject } from "../types.ts";
import { type Job, type Limits, outOfMemory, outOfTime, type Request } from "./protocol.ts";

const MIB = 2 ** 20;
/** For the libraries, the subject and the compiled policies. */
const OWN_HEAP = 96 * MIB;
/** For Node itself, and young garbage. */
const OWN_REST = 256 * MIB;
/** For starting, and for reading a subject. */
const PREPARE_MS = 60_000;
/** A sandbox keeps its own deadline. This much later, it is killed without having answered. */
const GRACE_MS = 2000;
const WATCH_MS = 50;

const jsonOf = new WeakMap<Subject, string>();

function nodeArguments(entryFile: string, limits: Limits): string[] {
  const folder = dirname(entryFile);
  const readable = entryFile.endsWith(".ts")
    ? [join(folder, "../.."), join(folder, "../../../../node_modules")]
    : [folder];
  return [
    "--permission",
    ...readable.map((path) => `--allow-fs-read=${path}`),
    `--max-old-space-size=${Math.ceil((limits.memoryBytes + OWN_HEAP) / MIB)}`,
    "--max-semi-space-size=8",
    entryFile,
    JSON.stringify(limits),
  ];
}

async function residentBytes(pid: number | undefined): Promise<number> {
  const status = await readFile(`/proc/${pid ?? ""}/status`, "utf8").catch(() => "");
  return 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0);
}

/** One child process, which does one job at a time. After a transient fault it is dead. */
export class Sandbox {
  readonly #limits: Limits;
  readonly #child: ChildProcess;
  readonly #started: Promise<Outcome>;
  readonly #exited = Promise.withResolvers<undefined>();
  #settle: ((outcome: Outcome) => void) | undefined;
  #death: Outcome | undefined;
  #subject: WeakRef<Subject> | undefined;

  constructor(entryFile: string, limits: Limits) {
    this.#limits = limits;
    // What it prints as it dies could hold a Secret's data.
    this.#child = spawn(process.execPath, nodeArguments(entryFile, limits), {
      env: {},
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    });
    this.#child.on("message", (outcome: Outcome) => {
      if (outcome.fault?.transient) this.#die(outcome);
      else this.#settle?.(outcome);
    });
    this.#child.on("error", ({ code }: NodeJS.ErrnoException) => {
      this.#die(transient(`The policy's sandbox cannot be run (${code ?? "no reason given"}).`));
      if (this.#child.pid === undefined) this.#exited.resolve(undefined);
    });
    this.#child.on("exit", (code, signal) => {
      // That is how Node ends when its heap is full.
      const full = signal === "SIGABRT" || signal === "SIGTRAP";
      this.#die(full ? outOfMemory(limits) : transient(`The policy's sandbox ended with ${signal ?? code ?? ""}.`));
      this.#exited.resolve(undefined);
    });
    this.#started = this.#answer(PREPARE_MS, transient("The policy's sandbox did not start in time."));
  }

  get alive(): boolean {
    return !this.#death;
  }

  holds(subject: Subject | undefined): boolean {
    return this.#subject?.deref() === subject;
  }

  async run(job: Job, subject?: Subject): Promise<Outcome> {
    await this.#started;
    if (subject && !this.holds(subject)) {
      const json = jsonOf.get(subject) ?? JSON.stringify(subject);
      jsonOf.set(subject, json);
      await this.#ask(
        { kind: "subject", json },
        PREPARE_MS,
        transient("The sandbox did not read the objects in time."),
      );
      this.#subject = new WeakRef(subject);
    }
    return this.#ask(job, this.#limits.timeoutMs + GRACE_MS, outOfTime(this.#limits));
  }

  async stop(why: Outcome): Promise<void> {
    this.#child.ref();
    this.#die(why);
    await this.#exited.promise;
  }

  #ask(request: Request, ms: number, late: Outcome): Promise<Outcome> {
    if (this.#death) return Promise.resolve(this.#death);
    // If this fails, the process has ended, and its exit says why.
    this.#child.send(request, () => undefined);
    return this.#answer(ms, late);
  }

  #answer(ms: number, late: Outcome): Promise<Outcome> {
    // Ticks are counted instead of time, so that a pause of this process is not held against the sandbox.
    let ticks = ms / WATCH_MS;
    const watch = setInterval(() => (--ticks < 0 ? this.#die(late) : void this.#watchMemory()), WATCH_MS);
    return new Promise((resolve) => {
      this.#settle = (outcome) => {
        this.#settle = undefined;
        clearInterval(watch);
        // An idle sandbox does not keep its parent alive.
        if (this.alive) this.#child.unref();
        this.#child.channel?.unref();
        resolve(outcome);
      };
    });
  }

  /** The limits of the heap and of Lua cover neither CEL's bytes nor the gaps between Lua's blocks. */
  async #watchMemory(): Promise<void> {
    const ceiling = 2 * this.#limits.memoryBytes + OWN_HEAP + OWN_REST;
    if ((await residentBytes(this.#child.pid)) > ceiling) this.#die(outOfMemory(this.#limits));
  }

  #die(why: Outcome): void {
    if (this.#death) return;
    this.#death = why;
    if (this.#child.pid !== undefined) this.#child.kill("SIGKILL");
    this.#settle?.(why);
  }
}
