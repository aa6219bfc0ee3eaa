import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type RunningProcess, startProcess } from "@ingot/local-cluster";
import { command } from "../command.ts";
import { labContext } from "../context.ts";
import { createCgroups } from "./cgroups.ts";

const SCRIPTS = join(import.meta.dirname, "../scripts");
const ENVIRONMENT = { HOME: "/var/lib", TMPDIR: "/run", XDG_RUNTIME_DIR: "/run" };

/** Namespaces and cgroups in which kubelet may take itself for the owner of a machine. Disposing ends all in them. */
export interface Sandbox extends AsyncDisposable {
  /** Its /var/lib and /var/log are `lib` and `log` in here. Outside the suite's folder it can write nothing. */
  dir: string;
  /** Runs a program inside to its end, and gives its output. */
  run(program: string, args: string[]): Promise<string>;
  /** Starts a program inside, which logs to NAME.log in `dir`. */
  start(name: string, program: string, args: string[]): RunningProcess;
}

/** The network namespace `name` must exist. */
export async function startSandbox(name: string): Promise<Sandbox> {
  const context = labContext();
  const dir = join(context.dir, name);
  await mkdir(dir, { recursive: true });
  const inCgroups = [join(SCRIPTS, "join-cgroups"), ...(await createCgroups(context, name)), "--"];

  const holder = startProcess({
    name: `The sandbox of ${name}`,
    command: "sh",
    args: [
      ...[...inCgroups, "nsenter", `--net=/run/netns/${name}`],
      ...["unshare", "--mount", "--uts", "--ipc", "--cgroup", "--pid", "--fork", "--kill-child", "--mount-proc"],
      ...["sh", join(SCRIPTS, "node"), name, context.dir, dir],
    ],
    log: join(dir, "sandbox.log"),
  });
  await holder.ready(() => {
    if (!holder.output().includes("The sandbox is ready")) throw new Error("its mounts are not in place");
  });

  const inside = [
    ...[...inCgroups, "nsenter", `--target=${holder.pid}`, "--mount", "--uts", "--ipc", "--net", "--cgroup"],
    // unshare itself stays outside the process namespace that it makes.
    `--pid=/proc/${holder.pid}/ns/pid_for_children`,
  ];
  return {
    dir,
    run: (program, args) => command("sh", [...inside, program, ...args], ENVIRONMENT),
    start: (title, program, args) =>
      startProcess({
        name: `${title} on ${name}`,
        command: "sh",
        args: [...inside, program, ...args],
        env: ENVIRONMENT,
        log: join(dir, `${title}.log`),
      }),
    async [Symbol.asyncDispose]() {
      await holder.stop({ grace: 0 });
    },
  };
}
