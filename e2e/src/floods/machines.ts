import { servers } from "@ingot/api";
import { eventually } from "@ingot/local-cluster";
import { figure } from "../bench/benchmark.ts";
import { metricOf } from "../measure/metrics.ts";
import { consoleSays } from "./console.ts";
import type { Flood } from "./flood.ts";
import { Load } from "./load.ts";
import { Forger, type Tally } from "./made-up-machines.ts";

/** It accepts nothing, and its failure is told on the timeline of each new Server. */
const failingRule = JSON.stringify({ failing: 'gpus[0].vendor == "nvidia"' });

export const machines: Flood = {
  summary: "Made-up machines ask DHCP and /ipxe, register by both protocols, and keep order streams open",
  set: ({ machines }) => ({
    "agent-api": { "max-unaccepted-servers": machines, "allow-legacy-agent": true, "auto-accept-rules": failingRule },
  }),
  stopsDiscovery: true,
  memoryMiB: {
    // It holds some 9,000 agents' connections by the end.
    "agent-api": 1100,
    "boot-service": 500,
    controller: 500,
    "power-service": 400,
    "metadata-service": 400,
    "link-service": 400,
  },
  async run(scene) {
    const { site, sizes, signal, realBoot } = scene;
    const agentApi = site.stack.services["agent-api"];
    const tally: Tally = { madeUp: 0, refusedAtCap: 0 };
    using forgers = new DisposableStack();
    const late = await site.rack({ agentTiming: { maxBusyMs: 1000 } });
    {
      await using load = new Load(signal);
      for (let count = 0; count < Math.min(128, sizes.machines / 8); count++) {
        const forger = forgers.use(new Forger(scene, tally));
        load.repeat(() => forger.makeUp(), 20);
      }
      const isFull = async (): Promise<boolean> =>
        (await metricOf(agentApi, "ingot_unaccepted_servers")) >= sizes.machines;
      await load.until(async () => tally.refusedAtCap > 0 && (await isFull()));
      await realBoot();
      // The real machine's acceptance made room for one more.
      await load.until(async () => tally.refusedAtCap >= sizes.machines / 4 && (await isFull()));
      late.powerOn();
      await consoleSays(late, "raise agent-api's --max-unaccepted-servers");
    }

    const streams = await metricOf(agentApi, "ingot_agent_streams");
    const unaccepted = (await site.kube.list(servers)).filter(({ spec }) => !spec.accepted);
    for (const server of unaccepted.slice(0, 3)) await site.kube.delete(servers, server);
    // With no restart, once there is room.
    await eventually(async () => {
      if (!(await site.kube.get(servers, late.uuid))) throw new Error("The machine that was refused has no Server.");
    });
    await site.reaches(late, "Discovered");
    return [
      figure("machines: made up", tally.madeUp),
      figure("machines: unaccepted Servers", unaccepted.length, { atMost: sizes.machines }),
      figure(
        "machines: steps that agent-api put on timelines",
        await metricOf(agentApi, "ingot_timeline_events_total"),
        { under: 3 * sizes.machines + 50 },
      ),
      figure("machines: order streams open", streams, { atLeast: sizes.machines / 4 }),
      figure("machines: refusals counted", await metricOf(agentApi, "ingot_discoveries_refused_total"), {
        atLeast: tally.refusedAtCap,
      }),
    ];
  },
};
