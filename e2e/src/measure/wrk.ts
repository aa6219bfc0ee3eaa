import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, tempDir } from "@ingot/local-cluster";

export interface Load {
  url: string;
  connections: number;
  threads: number;
  seconds: number;
  /** Lua that defines wrk's hooks, but for `done`. */
  script?: string;
}

export interface LoadResult {
  /** Whole responses. */
  requests: number;
  /** All that was received, heads and unfinished responses included. */
  bytes: number;
  seconds: number;
  /** Broken connections, and responses with a status from 400 up. */
  errors: number;
}

const report = `
function done(summary)
  local e = summary.errors
  io.write(string.format('\\n{"requests":%.0f,"bytes":%.0f,"seconds":%f,"errors":%.0f}\\n',
    summary.requests, summary.bytes, summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout))
end
`;

export async function runWrk({ url, connections, threads, seconds, script = "" }: Load): Promise<LoadResult> {
  await using dir = tempDir();
  const path = join(dir.path, "load.lua");
  await writeFile(path, script + report);
  const settings = {
    connections,
    threads: Math.min(threads, connections),
    duration: seconds,
    // A download that shares the line with hundreds may take the whole run, and is no error for that.
    timeout: 2 * seconds + 10,
    script: path,
  };
  const args = [...Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]), url];
  const { stdout } = await promisify(execFile)(await findProgram("wrk"), args, { timeout: (seconds + 120) * 1000 });
  return JSON.parse(stdout.slice(stdout.lastIndexOf("{"))) as LoadResult;
}
