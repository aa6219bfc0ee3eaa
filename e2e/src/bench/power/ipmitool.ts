import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findProgram } from "@ingot/local-cluster";
import type { FarmBmc } from "../../measure/bmc-farm.ts";
import { timed } from "../../measure/usage.ts";

/** The CPU time, in milliseconds, of one ipmitool call. It names the cipher suite, which saves it asking for the list. */
export async function ipmitoolCpuMs(bmcs: readonly FarmBmc[]): Promise<number> {
  const ipmitool = await findProgram("ipmitool");
  const calls = bmcs.map(
    ({ host, port, user, password }) => `-H ${host} -p ${port} -U ${user} -P ${password} power status`,
  );
  // xargs starts them, since it costs Node far more to start a process.
  const { result, cpuSeconds } = await timed({ self: process.pid }, () => {
    const running = promisify(execFile)("xargs", ["-L1", ipmitool, "-I", "lanplus", "-C", "17"]);
    running.child.stdin?.end(`${calls.join("\n")}\n`);
    return running;
  });
  const answers = result.stdout.match(/^Chassis Power is off$/gm)?.length ?? 0;
  if (answers !== bmcs.length) throw new Error(`ipmitool read ${answers} of ${bmcs.length} BMCs: ${result.stderr}`);
  return (cpuSeconds.self * 1000) / bmcs.length;
}
