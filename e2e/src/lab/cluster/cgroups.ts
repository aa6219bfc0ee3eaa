import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import type { LabContext } from "../context.ts";

/** A cgroup competes for the processor as one process does, and a cluster is some thirty. */
const CPU_SHARES = 16 * 1024;

const linesOf = (file: string): string[] => readFileSync(file, "utf8").trim().split("\n");

/** The folder of this process's cgroup in each mounted hierarchy. */
function ownCgroups(): string[] {
  const mounts = linesOf("/proc/self/mountinfo").map((line) => {
    const [, , , root = "", point = ""] = line.split(" ");
    const [type, , options = ""] = line.slice(line.indexOf(" - ") + 3).split(" ");
    return { root, point, type, options: options.split(",") };
  });
  return linesOf("/proc/self/cgroup").flatMap((line) => {
    const [, controller = "", path = ""] = /^\d+:([^:,]*)[^:]*:(.*)$/.exec(line) ?? [];
    const mount = mounts.findLast(({ type, options }) =>
      controller === "" ? type === "cgroup2" : type === "cgroup" && options.includes(controller),
    );
    return mount ? [join(mount.point, relative(mount.root, path))] : [];
  });
}

/** All that a suite makes is below these. The runner and the suite are in the same cgroups, so they agree on them. */
const cgroupsOf = ({ dir }: LabContext): string[] => ownCgroups().map((parent) => join(parent, basename(dir)));

export function requireCgroupV1(): void {
  if (ownCgroups().some((folder) => existsSync(join(folder, "memory.limit_in_bytes")))) return;
  throw new Error(
    "The lab's Kubernetes nodes need cgroup v1, and this machine has none. " +
      "Boot it with systemd.unified_cgroup_hierarchy=0, or name the other suites.",
  );
}

/** Makes a cgroup for one node in every hierarchy, and gives their folders. The runner's guard removes them. */
export async function createCgroups(context: LabContext, name: string): Promise<string[]> {
  const suite = cgroupsOf(context);
  const node = suite.map((parent) => join(parent, name));
  for (const folder of [...suite, ...node]) {
    await mkdir(folder, { recursive: true });
    // A new cpuset is empty, and takes no process.
    for (const file of ["cpuset.cpus", "cpuset.mems"]) {
      if (existsSync(join(folder, "tasks")) && existsSync(join(folder, file))) {
        await writeFile(join(folder, file), await readFile(join(dirname(folder), file)));
      }
    }
    if (existsSync(join(folder, "cpu.shares"))) await writeFile(join(folder, "cpu.shares"), String(CPU_SHARES));
  }
  return node;
}

/**
 * Unlike namespaces, cgroups outlive their processes. This starts a shell that removes the suite's when its stdin
 * closes, which the kernel sees to even if the runner is killed.
 */
export function guardCgroups(context: LabContext): AsyncDisposable {
  const guard = spawn("sh", [join(import.meta.dirname, "../scripts/remove-cgroups"), ...cgroupsOf(context)], {
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
  });
  const exited = once(guard, "exit");
  return {
    async [Symbol.asyncDispose]() {
      guard.stdin.destroy();
      await exited;
    },
  };
}
