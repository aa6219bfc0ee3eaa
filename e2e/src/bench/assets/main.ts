import { setTimeout as sleep } from "node:timers/promises";
import { findProgram } from "@ingot/local-cluster";
import { residentMiB } from "../../measure/usage.ts";
import { type Benchmark, figure, progress, repeats } from "../benchmark.ts";
import { MiB } from "./files.ts";
import { largeAsset, memoryByClients, mostMiB } from "./memory.ts";
import { startRig } from "./rig.ts";
import { throughput } from "./throughput.ts";

const mostIdleMiB = 120;

export const benchmark: Benchmark<"clients" | "threads" | "seconds" | "initrd" | "large" | "servers" | "rest"> = {
  summary: "Many clients download an initrd over HTTP, beside nginx with one worker.",
  sizes: {
    clients: { default: 200, description: "Clients at once. Memory is compared with ten times as many" },
    threads: { default: 1, description: "wrk's threads" },
    seconds: { default: 4, description: "How long each side is loaded" },
    initrd: { default: 40, description: "The initrd, in MiB" },
    large: { default: 4096, least: 2, description: "The large asset, in MiB. It needs that much free disk" },
    servers: { default: 0, least: 0, description: "Servers that boot-service has cached meanwhile" },
    rest: { default: 120, description: "The longest wait, in seconds, for memory to be given back" },
    repeats: repeats(3),
  },
  prepare: () => Promise.all([findProgram("nginx"), findProgram("wrk"), findProgram("curl")]),
  async run(sizes) {
    progress("Starting boot-service and nginx");
    await using rig = await startRig(sizes.initrd * MiB, sizes.servers);
    const figures = [
      ...(await throughput(rig, sizes)),
      ...(await memoryByClients(rig, sizes.clients, sizes.clients * 10)),
      ...(await largeAsset(rig, sizes.large)),
    ];
    progress("Resting");
    const under = sizes.servers === 0 ? mostIdleMiB : mostMiB;
    let rested = 0;
    for (; rested < sizes.rest && residentMiB(rig.pid) >= under; rested++) await sleep(1000);
    return [
      ...figures,
      figure("idle memory afterwards", residentMiB(rig.pid), { under }, "MiB"),
      figure("the wait for that", rested, undefined, "s"),
    ];
  },
};
