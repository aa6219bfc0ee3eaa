import { timed } from "../../measure/usage.ts";
import { runWrk } from "../../measure/wrk.ts";
import { type Figure, figure, inTurn } from "../benchmark.ts";
import { digestOfDownload } from "./curl.ts";
import { digestOfFile } from "./files.ts";
import type { Rig } from "./rig.ts";

interface Run {
  gigabytesPerSecond: number;
  cpuPerGigabyte: number;
  failures: number;
}

export async function throughput(
  rig: Rig,
  { clients, threads, seconds, repeats }: Record<"clients" | "threads" | "seconds" | "repeats", number>,
): Promise<Figure[]> {
  const digest = await digestOfFile(rig.initrdPath);
  const serve = (url: string, pid: number) => async (): Promise<Run> => {
    const { result, cpuSeconds } = await timed({ pid }, () => runWrk({ url, connections: clients, threads, seconds }));
    const gigabytes = result.bytes / 1e9;
    return {
      gigabytesPerSecond: gigabytes / result.seconds,
      cpuPerGigabyte: cpuSeconds.pid / gigabytes,
      failures: result.errors + Number((await digestOfDownload(url)) !== digest),
    };
  };
  const { agent, environment, nginx } = await inTurn(
    {
      agent: serve(rig.initrd.agent, rig.pid),
      environment: serve(rig.initrd.environment, rig.pid),
      nginx: serve(rig.initrd.nginx, rig.nginx.workerPid),
    },
    { times: repeats },
  );
  const beside = (runs: Run[], what: keyof Run): Pick<Figure, "samples" | "peer"> => ({
    samples: runs.map((run) => run[what]),
    peer: { name: "nginx", samples: nginx.map((run) => run[what]) },
  });
  const failures = [...agent, ...environment, ...nginx].reduce((sum, run) => sum + run.failures, 0);
  return [
    { name: "the agent's initrd", unit: "GB/s", ...beside(agent, "gigabytesPerSecond"), target: { atLeast: 1 } },
    {
      name: "an Environment's initrd",
      unit: "GB/s",
      ...beside(environment, "gigabytesPerSecond"),
      target: { atLeast: 1 },
    },
    { name: "the server's CPU", unit: "s/GB", ...beside(agent, "cpuPerGigabyte") },
    figure("errors and wrong digests", failures, { atMost: 0 }),
  ];
}
