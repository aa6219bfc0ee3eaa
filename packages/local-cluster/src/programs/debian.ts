import { statSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { cacheDir } from "../folders.ts";
import { lock } from "../lock.ts";
import { onPath, progress, runTool } from "./tools.ts";

const listsLifetimeMs = 60 * 60 * 1000;

type AptGet = (...args: string[]) => Promise<string>;

/**
 * Downloads packages from this machine's apt sources and unpacks them into `dir`, without root and without running
 * their scripts. Dependencies tied to an exact version come too: they are parts of one build, such as the kernel
 * behind `linux-image-amd64`. With `missingLibraries`, so do the libraries that this machine lacks.
 * `architecture` is Debian's name for one, and this machine's by default.
 */
export async function fetchDebian(
  packages: readonly string[],
  dir: string,
  { missingLibraries = false, architecture }: { missingLibraries?: boolean; architecture?: string } = {},
): Promise<void> {
  const invalid = packages.find((name) => !/^[a-z0-9][a-z0-9+.-]+(:[a-z0-9]+)?$/.test(name));
  if (invalid !== undefined) throw new Error(`${JSON.stringify(invalid)} is not the name of a Debian package.`);
  if (onPath("apt-get").length === 0 || onPath("dpkg-deb").length === 0) {
    throw new Error(`fetching ${packages.join(", ")} needs apt-get and dpkg-deb, which are not on PATH`);
  }

  const state = join(cacheDir(), architecture ? `apt-${architecture}` : "apt");
  await using _held = await lock(state);
  const downloads = join(state, "downloads");
  const aptGet = await privateApt(state, downloads, architecture);
  await mkdir(dir, { recursive: true });

  const wanted = new Set([...packages, ...(missingLibraries ? await librariesFor(packages, aptGet) : [])]);
  // A Set's iterator also visits what is added on the way.
  for (const name of wanted) {
    await rm(downloads, { recursive: true, force: true });
    await mkdir(downloads);
    await aptGet("download", name);
    for (const file of await readdir(downloads)) {
      await runTool("dpkg-deb", ["-x", file, resolve(dir)], { cwd: downloads });
      const depends = await runTool("dpkg-deb", ["--field", file, "Depends"], { cwd: downloads });
      for (const [, part = ""] of depends.matchAll(/(?:^|, )([^\s,|]+) \(= /g)) wanted.add(part);
    }
  }
  await rm(downloads, { recursive: true, force: true });
}

/** apt-get with the machine's sources and keys, but with lists and caches of our own, brought up to date. */
async function privateApt(state: string, cwd: string, architecture?: string): Promise<AptGet> {
  for (const dir of ["lists/partial", "cache/archives/partial"]) await mkdir(join(state, dir), { recursive: true });
  await mkdir(cwd, { recursive: true });
  // The machine's hooks maintain its own caches, and its extra indexes (icons, file lists) are large.
  const cleared = ["Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"].map((hook) => `APT::Update::${hook}`);
  const indexes = ["DEP-11", "DEP-11-icons", "DEP-11-icons-small", "CNF", "Contents-deb"];
  cleared.push(...indexes.map((index) => `Acquire::IndexTargets::deb::${index}`));
  await writeFile(join(state, "apt.conf"), cleared.map((key) => `#clear ${key};\n`).join(""));

  const options = Object.entries({
    "Dir::State::Lists": join(state, "lists"),
    "Dir::Cache": join(state, "cache"),
    "Dir::Cache::pkgcache": "pkgcache.bin",
    "Acquire::Languages": "none",
    "Acquire::Retries": "3",
    "Debug::NoLocking": "true",
    // As root, apt would download as a user who cannot write here.
    "APT::Sandbox::User": "root",
    ...(architecture && {
      "APT::Architecture": architecture,
      "APT::Architectures": architecture,
      "Dir::State::Status": "/dev/null",
    }),
  }).flatMap(([key, value]) => ["-o", `${key}=${value}`]);
  const aptGet: AptGet = (...args) =>
    runTool("apt-get", ["-q", "-c", join(state, "apt.conf"), ...options, ...args], { cwd });

  const stamp = join(state, "updated");
  if (Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) > listsLifetimeMs) {
    progress("reading apt's package lists");
    // One broken third-party source fails the update but leaves the lists that we need.
    const report = await aptGet("update").catch((error: unknown) => `E: ${String(error)}`);
    const faults = report.split("\n").filter((line) => /^(E: |W: Failed)/.test(line));
    if (faults.length === 0) await writeFile(stamp, "");
    for (const fault of faults) progress(`apt-get update: ${fault}`);
  }
  return aptGet;
}

async function librariesFor(packages: readonly string[], aptGet: AptGet): Promise<string[]> {
  const plan = await aptGet("install", "--simulate", "--no-install-recommends", ...packages);
  // Never libc, which works only with its own loader.
  return [...plan.matchAll(/^Inst (?!libc6 |libc-)(lib\S+)/gm)].map(([, name = ""]) => name);
}
