import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir } from "../folders.ts";
import { benchmarkCatalog, catalog, type Program, type ProgramName, type Source } from "./catalog.ts";
import { fetchConda } from "./conda.ts";
import { fetchDebian } from "./debian.ts";
import { installOnce } from "./install.ts";
import { messageOf, onPath, printedBy } from "./tools.ts";

const found = new Map<ProgramName, Promise<string>>();

/** The path of a program that is known to run: the machine's own if it is suitable, else one fetched into the cache. */
export function findProgram(name: ProgramName): Promise<string> {
  let path = found.get(name);
  if (!path) {
    path = locate(name, { ...catalog, ...benchmarkCatalog }[name]);
    found.set(name, path);
    path.catch(() => found.delete(name));
  }
  return path;
}

async function locate(name: string, program: Program): Promise<string> {
  const faults: string[] = [];
  for (const path of onPath(name)) {
    if (await isSuitable(path, program)) return path;
    faults.push(`${path} does not run, or is not a suitable version`);
  }

  const cached = program.sources.map((source) => join(homeOf(source), "bin", name)).find(existsSync);
  if (cached) return cached;

  for (const source of program.sources) {
    try {
      await installOnce(homeOf(source), `${name} from ${describe(source)}`, async (dir) => {
        if (source.kind === "conda") await fetchConda(source.name, source.version, dir);
        else await fetchDebianProgram(source.name, name, dir);
        const path = join(dir, "bin", name);
        if (!(await isSuitable(path, program))) {
          throw new Error(`its ${name} is not suitable here: ${(await printedBy(path, program.probe)).trim()}`);
        }
      });
      return join(homeOf(source), "bin", name);
    } catch (error) {
      faults.push(`${describe(source)}: ${messageOf(error)}`);
    }
  }
  throw new Error(
    [
      `Could not find or fetch ${name}.`,
      ...faults.map((fault) => `- ${fault.replaceAll("\n", "\n    ")}`),
      `Check the network and proxy settings and try again, or install ${name} yourself and put it on PATH.`,
    ].join("\n"),
  );
}

async function isSuitable(path: string, { probe, prints }: Program): Promise<boolean> {
  return prints.test(await printedBy(path, probe).catch(() => ""));
}

function homeOf(source: Source): string {
  const version = source.kind === "conda" ? source.version : undefined;
  return join(cacheDir(), "programs", [source.kind, source.name, version, process.arch].filter(Boolean).join("-"));
}

function describe(source: Source): string {
  return `${source.kind === "conda" ? "conda-forge" : "Debian"}'s package ${source.name}`;
}

/** Unpacks a package under `dir`/root, and writes `dir`/bin/`name` to run it with the libraries unpacked beside it. */
async function fetchDebianProgram(debianPackage: string, name: string, dir: string): Promise<void> {
  await fetchDebian([debianPackage], join(dir, "root"), { missingLibraries: true });
  const program = ["usr/bin", "usr/sbin", "bin", "sbin"]
    .map((folder) => join(folder, name))
    .find((path) => existsSync(join(dir, "root", path)));
  if (!program) throw new Error(`it holds no program called ${name}`);

  const triplet = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-linux-gnu`;
  const libraries = [`usr/lib/${triplet}`, `usr/lib/${triplet}/${debianPackage}`, `lib/${triplet}`, "usr/lib"]
    .map((folder) => `$root/${folder}`)
    .join(":");
  const wrapper = [
    "#!/bin/sh",
    'root="${0%/*}/../root"',
    `export LD_LIBRARY_PATH="${libraries}\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"`,
    `exec "$root/${program}" "$@"`,
  ];
  await mkdir(join(dir, "bin"));
  await writeFile(join(dir, "bin", name), `${wrapper.join("\n")}\n`, { mode: 0o755 });
}
