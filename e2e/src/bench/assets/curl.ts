import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { findProgram } from "@ingot/local-cluster";
import { sha512Of } from "./files.ts";

/** The most transfers that one curl runs at once. */
const perProcess = 300;
const common = ["--disable", "--silent"];

/** The SHA-512 of what curl receives. */
export async function digestOfDownload(url: string, range?: { start: number; end: number }): Promise<string> {
  const part = range ? ["--range", `${range.start}-${range.end}`] : [];
  const args = [...common, "--noproxy", "*", "--fail", "--max-time", "600", ...part, url];
  return sha512Of(spawn(await findProgram("curl"), args, { stdio: ["ignore", "pipe", "inherit"] }).stdout);
}

/**
 * Has `clients` read a file at 50 KiB/s for `seconds`, each from another place, so that they can share nothing.
 * Gives how many of them were not served.
 */
export async function readSlowly(url: string, size: number, clients: number, seconds: number): Promise<number> {
  const transfers = Array.from({ length: clients }, (_, client) =>
    [
      `url = "${url}"`,
      `range = ${Math.floor((client * size) / clients)}-`,
      `max-time = ${seconds}`,
      "limit-rate = 50K",
      'noproxy = "*"',
      "output = /dev/null",
      'write-out = "%{response_code} %{size_download}\\n"',
    ].join("\n"),
  );
  const curl = await findProgram("curl");
  const reports: Promise<string>[] = [];
  while (transfers.length > 0) {
    const parallel = ["--parallel", "--parallel-immediate", "--parallel-max", String(perProcess)];
    const child = spawn(curl, [...common, ...parallel, "--config", "-"], { stdio: ["pipe", "pipe", "ignore"] });
    child.stdin.end(transfers.splice(0, perProcess).join("\nnext\n"));
    reports.push(text(child.stdout));
  }
  const served = (await Promise.all(reports)).join("").match(/^206 [1-9]/gm) ?? [];
  return clients - served.length;
}
