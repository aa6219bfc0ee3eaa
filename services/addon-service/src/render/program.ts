import { type ChildProcess, execFile, type ExecFileException } from "node:child_process";
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { MIB } from "../memo.ts";
import { Obstacle } from "../obstacle.ts";

const renderLimits = { outputBytes: 16 * MIB, memoryBytes: 512 * MIB };

export interface Job {
  program: string;
  args: string[];
  /** By path, from the folder that it runs in. */
  files: Iterable<[string, Buffer | string]>;
  timeoutMs: number;
  /** Such as "ConfigMap team/dns". */
  what: string;
  /** Makes what the program printed fit for a status. */
  censor: (text: string) => string;
}

/** Nothing listens there, so what a source would have the program download is never asked for. */
const nowhere = "http://127.0.0.1:0";
const memoryCheckMs = 50;

/** Go's own limit only makes it collect garbage sooner. */
function limitMemory(child: ChildProcess, onExcess: () => void): Disposable {
  const check = async (): Promise<void> => {
    const status = await readFile(`/proc/${child.pid ?? 0}/status`, "utf8").catch(() => "");
    if (Number(/^RssAnon:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024 <= renderLimits.memoryBytes) return;
    onExcess();
    child.kill("SIGKILL");
  };
  return setInterval(() => void check(), memoryCheckMs);
}

function failure({ program, what, timeoutMs, censor }: Job, error: ExecFileException, printed: string): Obstacle {
  const failed = (why: string, retry = false): Obstacle =>
    new Obstacle("RenderFailed", `Cannot render ${what}: ${why}`, { retry });
  if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
    return failed(`it is larger than ${renderLimits.outputBytes / MIB} MiB. Split it.`);
  if (typeof error.code === "string")
    return failed(`${program} does not start (${error.code}). Check addon-service's flags.`, true);
  if (error.killed)
    return failed(`it takes longer than ${timeoutMs / 1000} s. Simplify it, or raise --render-timeout.`, true);
  if (error.signal) return failed(`the program was ended by ${error.signal}. Give addon-service more memory.`, true);
  return failed(censor(printed.replace(/^Use --debug flag.*$/m, "").trim()));
}

/** Runs helm or kustomize in a folder of its own, with no credentials and no way out, and gives what it prints. */
export async function runProgram(job: Job): Promise<string> {
  const dir = await realpath(await mkdtemp(join(tmpdir(), "ingot-render-")));
  try {
    for (const [path, content] of job.files) {
      await mkdir(dirname(join(dir, path)), { recursive: true });
      await writeFile(join(dir, path), content);
    }
    const env = {
      ...{ PATH: job.program.includes("/") ? dir : process.env.PATH, HOME: dir, TMPDIR: dir, KUBECONFIG: "/dev/null" },
      ...{ HTTP_PROXY: nowhere, HTTPS_PROXY: nowhere, GIT_ALLOW_PROTOCOL: "none" },
      GOMEMLIMIT: String(renderLimits.memoryBytes / 2),
    };
    const options = {
      cwd: dir,
      env,
      timeout: job.timeoutMs,
      killSignal: "SIGKILL",
      maxBuffer: renderLimits.outputBytes,
    } as const;
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    let excess: Obstacle | undefined;
    const child = execFile(job.program, job.args, options, (error, stdout, stderr) => {
      if (error) reject(excess ?? failure(job, error, stderr.replaceAll(`${dir}/`, "")));
      else resolve(stdout);
    });
    using _limit = limitMemory(child, () => {
      const why = `it takes more than ${renderLimits.memoryBytes / MIB} MiB of memory. Simplify it.`;
      excess = new Obstacle("RenderFailed", `Cannot render ${job.what}: ${why}`);
    });
    return await promise;
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
