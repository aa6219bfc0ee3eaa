import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, isRunning, startProcess, tempDir } from "./index.ts";

const shell = (script: string, options = {}) =>
  startProcess({ name: "script", command: "/bin/sh", args: ["-c", script], ...options });

async function printedPids(program: { output(): string }): Promise<number[]> {
  await eventually(() => expect(program.output()).toMatch(/\d\n/));
  return program.output().trim().split(" ").map(Number);
}

test("reports the program's own pid, its output and its exit code", async () => {
  const program = shell('echo "$$ $GREETING ${HOME-unset}"; exit 3', { env: { GREETING: "hi", HOME: undefined } });
  expect(await program.exited).toEqual({ code: 3, signal: null });
  expect(program.output()).toBe(`${program.pid} hi unset\n`);
});

test("appends to a log, and tells only of this run", async () => {
  await using dir = tempDir();
  const log = join(dir.path, "logs", "script.log");
  await shell("echo first", { log }).exited;
  const second = shell("echo second >&2", { log });
  await second.exited;
  expect(second.output()).toBe("second\n");
  expect(readFileSync(log, "utf8")).toBe("first\nsecond\n");
});

test("keeps only the tail of long output", async () => {
  const program = shell("seq 100000");
  await program.exited;
  expect(program.output()).toHaveLength(64 * 1024);
  expect(program.output().endsWith("\n100000\n")).toBe(true);
});

test("stops with SIGTERM, and takes the program's children along", async () => {
  await using program = shell("sleep 600 & echo $!; wait");
  const [child] = await printedPids(program);
  expect(isRunning(child)).toBe(true);
  expect(await program.stop()).toEqual({ code: null, signal: "SIGTERM" });
  await eventually(() => expect(isRunning(child)).toBe(false));
});

test("kills a program that ignores SIGTERM", async () => {
  await using program = shell("trap '' TERM; echo $$; exec sleep 600");
  await printedPids(program);
  expect(await program.stop({ grace: 50 })).toEqual({ code: null, signal: "SIGKILL" });
});

test("names a program that cannot be started", () => {
  expect(() => startProcess({ name: "ghost", command: "/no/such/file", args: [] })).toThrow(
    "Could not start ghost. Check that /no/such/file exists",
  );
});

test("a program that dies while starting fails with the end of its output", async () => {
  const program = shell("echo 'port is taken' >&2; exit 2");
  await expect(program.ready(() => Promise.reject(new Error("refused")))).rejects.toThrow(
    "script ended with exit code 2 while starting. The end of its output:\nport is taken",
  );
});

test("a program that never gets ready fails with the probe's complaint", async () => {
  await using program = shell("exec sleep 600");
  await expect(program.ready(() => Promise.reject(new Error("refused")), { timeout: 20 })).rejects.toThrow(
    /not ready after .*refused/,
  );
});

function parentOfTwo(onInterrupt: string) {
  const script = `
    import { eventually, startProcess } from ${JSON.stringify(join(import.meta.dirname, "index.ts"))};
    const child = startProcess({ name: "child", command: "/bin/sh", args: ["-c", "sleep 600 & echo $$ $!; wait"] });
    process.on("SIGINT", async () => { ${onInterrupt} });
    await child.ready(() => child.output().match(/\\n/)[0]);
    process.stdout.write(child.output());`;
  return startProcess({ name: "parent", command: process.execPath, args: ["--input-type=module", "-e", script] });
}

test("nothing outlives a parent that is killed outright", async () => {
  await using parent = parentOfTwo("");
  const descendants = await printedPids(parent);
  expect(descendants.map(isRunning)).toEqual([true, true]);
  process.kill(parent.pid, "SIGKILL");
  await eventually(() => expect(descendants.map(isRunning)).toEqual([false, false]));
});

test("Ctrl-C reaches only the parent, which stops its child itself", async () => {
  await using parent = parentOfTwo("console.log((await child.stop()).signal)");
  await printedPids(parent);
  process.kill(-parent.pid, "SIGINT");
  expect(await parent.exited).toEqual({ code: 0, signal: null });
  expect(parent.output()).toMatch(/\nSIGTERM\n$/);
});
