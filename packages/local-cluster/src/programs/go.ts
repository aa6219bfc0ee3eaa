import { join } from "node:path";
import { cacheDir } from "../folders.ts";
import { fetchGoModule, type GoModule } from "./go-module.ts";
import { installOnce } from "./install.ts";
import { onPath, printedBy, runTool } from "./tools.ts";

const toolchain: GoModule = {
  path: "golang.org/toolchain",
  version: "v0.0.1-go1.26.8.linux-amd64",
  sha256: "30c2b1bf7dcc88d3eb0a1364e47ddd9128edb3110a30e8a0ef61cd5856b31de7",
};

export const homeOf = (name: string, { version }: Pick<GoModule, "version">): string =>
  join(cacheDir(), "programs", `${name}-${version}`);

/** From 1.21 on, Go fetches a newer toolchain itself if a module needs one. */
async function findGo(): Promise<string> {
  for (const path of onPath("go")) {
    if (Number(/ go1\.(\d+)/.exec(await printedBy(path, ["version"]))?.[1]) >= 21) return path;
  }
  if (process.arch !== "x64") throw new Error("Cannot find Go. Install 1.21 or newer, and put it on PATH.");
  const home = homeOf("go", toolchain);
  await installOnce(home, "Go", (dir) => fetchGoModule(toolchain, "", dir));
  return join(home, "bin", "go");
}

/** Builds programs into `dir`. It may run beside lab suites, which should come first. */
export async function goInstall(args: string[], dir: string, cwd = dir): Promise<void> {
  const command = ["-n", "19", await findGo(), "install", "-ldflags=-s -w", ...args];
  await runTool("nice", command, { cwd, env: { GOBIN: dir, CGO_ENABLED: "0" } });
}
