import { afterAll, expect, test } from "@jest/globals";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fetchDebian, findIpxe, findProgram, startProcess, tempDir } from "../index.ts";

const temp = tempDir();
afterAll(() => temp[Symbol.asyncDispose]());

function folderWith(name: string, scripts: Record<string, string>): string {
  const dir = join(temp.path, name);
  mkdirSync(dir);
  for (const [file, body] of Object.entries(scripts)) {
    writeFileSync(join(dir, file), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }
  return dir;
}

/** What `findProgram` says in a process that has only `path`, and an empty cache. */
async function findWith(path: string[], name: string): Promise<string> {
  const script = `
    import { findProgram } from ${JSON.stringify(join(import.meta.dirname, "find.ts"))};
    console.log(await findProgram(${JSON.stringify(name)}).catch((error) => error.message));`;
  const env = { PATH: path.join(":"), INGOT_CACHE_DIR: join(temp.path, "cache") };
  const finder = startProcess({ name, command: process.execPath, args: ["--input-type=module", "-e", script], env });
  await finder.exited;
  return finder.output().trim();
}

test("takes the first program on PATH that runs and is the right one", async () => {
  const broken = folderWith("broken", { tftp: "exit 127" });
  const namesake = folderWith("namesake", { tftp: "echo 'tftp (GNU inetutils) 2.4'" });
  const right = folderWith("right", { tftp: `exec '${await findProgram("tftp")}' "$@"` });
  expect(await findWith([broken, namesake, right], "tftp")).toBe(join(right, "tftp"));
});

test("a failed download says what was tried and what to do", async () => {
  const offline = folderWith("offline", {
    "kube-apiserver": "echo Kubernetes v1.20.0",
    micromamba: "echo 'Could not resolve hostname' >&2; exit 1",
  });
  const said = await findWith([offline], "kube-apiserver");
  expect(said).toContain(`${offline}/kube-apiserver does not run, or is not a suitable version`);
  expect(said).toMatch(/kubernetes-server: .*\n +Could not resolve hostname/);
  expect(said).toContain("install kube-apiserver yourself and put it on PATH");
});

test("a machine without apt is told so", async () => {
  expect(await findWith([folderWith("empty", {})], "ipmitool")).toContain("needs apt-get and dpkg-deb");
});

test("a package name cannot be an option of apt's", async () => {
  await expect(fetchDebian(["--help"], temp.path)).rejects.toThrow("not the name of a Debian package");
});

test("finds real iPXE binaries", async () => {
  const dir = await findIpxe();
  for (const name of ["snponly.efi", "ipxe.efi"]) expect(readFileSync(join(dir, name), "latin1")).toMatch(/^MZ/);
  expect(readFileSync(join(dir, "undionly.kpxe"), "latin1")).toContain("PXE");
});
