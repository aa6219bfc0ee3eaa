import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { cacheDir } from "../folders.ts";
import { installOnce } from "./install.ts";
import { messageOf, runTool } from "./tools.ts";

const version = "2.9.0";

const builds = {
  x64: { subdir: "linux-64", sha256: "8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd" },
  arm64: { subdir: "linux-aarch64", sha256: "e705ffeed90ce0659eb546e4b1e1028c9eaf0bc9cc854867b19ac5ce0ba5852f" },
} as const;

/** The path of a pinned micromamba, fetched with Node alone, for a machine that has no conda client. */
export async function fetchMicromamba(): Promise<string> {
  const home = join(cacheDir(), "programs", `micromamba-${version}-${process.arch}`);
  try {
    await installOnce(home, "micromamba, conda-forge's client", unpackInto);
  } catch (error) {
    throw new Error(
      `no micromamba, mamba or conda is on PATH, and fetching micromamba failed: ${messageOf(error)}\n` +
        "Behind a proxy, set NODE_USE_ENV_PROXY=1 and NO_PROXY=127.0.0.1, or install one of the three.",
      { cause: error },
    );
  }
  return join(home, "bin", "micromamba");
}

async function unpackInto(dir: string): Promise<void> {
  if (process.arch !== "x64" && process.arch !== "arm64") throw new Error(`there is no build for ${process.arch}`);
  const { subdir, sha256 } = builds[process.arch];

  const response = await fetch(await locate(subdir), { signal: AbortSignal.timeout(600_000) });
  if (!response.ok) throw new Error(`conda-forge answered ${response.status}`);
  const archive = Buffer.from(await response.arrayBuffer());
  if (createHash("sha256").update(archive).digest("hex") !== sha256) {
    throw new Error("the download does not have the pinned SHA-256");
  }

  // tar would need the bzip2 program, which small systems lack.
  const { default: unbzip2 } = await import("unbzip2-stream");
  const decoder = unbzip2();
  const written = pipeline(decoder, createWriteStream(join(dir, "package.tar")));
  decoder.end(archive);
  await written;
  await runTool("tar", ["-xf", "package.tar", "bin/micromamba"], { cwd: dir });
  await rm(join(dir, "package.tar"));
}

/** Asks the conda project's own solver where the channel keeps the package. */
async function locate(subdir: "linux-64" | "linux-aarch64"): Promise<string> {
  const { simpleSolve } = await import("@conda-org/rattler");
  // The solver does not look at the machine, so it is told of the oldest glibc that Node 24 runs on.
  const glibc = {
    packageName: "__glibc",
    version: "2.28",
    build: "0",
    buildNumber: 0n,
    depends: [],
    subdir,
    repoName: "installed",
    filename: "__glibc-2.28-0.conda",
    url: "file:///__glibc-2.28-0.conda",
  };
  const solved = await simpleSolve([`micromamba ==${version} 0`], ["conda-forge"], [subdir], [glibc]);
  const found = solved.find(({ packageName }) => packageName === "micromamba");
  if (!found) throw new Error(`conda-forge does not list micromamba ${version}`);
  return found.url;
}
