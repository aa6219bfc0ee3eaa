import { afterAll, expect, test } from "@jest/globals";
import { eventually, isRunning, startProcess, tempDir } from "@ingot/local-cluster";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./run.js";

// A project whose start script is spelled like ours, around a program that reports the signals it gets.
const project = tempDir();
afterAll(() => project[Symbol.asyncDispose]());

const { scripts } = JSON.parse(readFileSync(join(import.meta.dirname, "../../../package.json"), "utf8"));
const files = {
  "package.json": JSON.stringify({
    type: "module",
    scripts: { start: scripts.start.replace("packages/setup/src/main.js", "setup.js") },
  }),
  "setup.js": `
    import { run } from ${JSON.stringify(join(import.meta.dirname, "run.js"))};
    process.exitCode = (await run(process.execPath, ["program.js"])).code;`,
  "program.js": `
    import { spawn } from "node:child_process";
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.on(signal, () => {
        console.log(signal);
        setTimeout(() => process.exit(7), 300);
      });
    }
    setInterval(() => {}, 1000);
    console.log(JSON.stringify([process.ppid, process.pid, spawn("sleep", ["600"]).pid]));`,
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(project.path, name), text);

async function npmStart() {
  const args = ["start", "--silent", "--no-update-notifier"];
  const npm = startProcess({ name: "npm", command: "npm", args, cwd: project.path, log: join(project.path, "log") });
  const pids: number[] = await eventually(() => JSON.parse(npm.output()));
  const signalsSeen = () => npm.output().trim().split("\n").slice(1);
  const allGone = () => eventually(() => expect(pids.filter(isRunning)).toEqual([]));
  return { ...npm, signalsSeen, allGone };
}

test.each([
  ["SIGTERM", "npm alone", 1],
  ["SIGINT", "npm alone", 1],
  ["SIGINT", "the whole group, as by Ctrl-C", -1],
])("%s to %s reaches the program once, and npm waits for its exit code", async (signal, _, sign) => {
  await using npm = await npmStart();
  process.kill(sign * npm.pid, signal);
  expect(await npm.exited).toEqual({ code: 7, signal: null });
  expect(npm.signalsSeen()).toEqual([signal]);
  await npm.allGone();
});

test("nothing outlives npm's group being killed outright", async () => {
  await using npm = await npmStart();
  process.kill(-npm.pid, "SIGKILL");
  expect(await npm.exited).toEqual({ code: null, signal: "SIGKILL" });
  await npm.allGone();
});

test.each([
  ["exit 0", 0],
  ["exit 3", 3],
  ["kill -s KILL $$", 137],
])("%s is reported as %d", async (script, code) => {
  expect(await run("/bin/sh", ["-c", script])).toEqual({ code });
});

test("names a program that cannot be run", async () => {
  await expect(run("/no/such/file", [])).rejects.toThrow("Could not run /no/such/file (ENOENT)");
});
