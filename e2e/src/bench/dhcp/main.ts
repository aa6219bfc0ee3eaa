import { join } from "node:path";
import { command } from "../../lab/command.ts";
import { type Cable, layCable, SERVER_ADDRESS } from "../../measure/cable.ts";
import { startKnownServers } from "../../measure/known-servers.ts";
import { BARE_DNSMASQ, findWithStack, startUdpPeer } from "../../measure/udp-peer.ts";
import { timed } from "../../measure/usage.ts";
import { type Benchmark, type Figure, inTurn, repeats } from "../benchmark.ts";
import type { Tally } from "./hall.ts";

type Run = Tally & { cpuSeconds: number };

const AS_PROXY = [
  ...BARE_DNSMASQ,
  "--quiet-dhcp",
  "--leasefile-ro",
  `--dhcp-range=${SERVER_ADDRESS},proxy`,
  "--pxe-service=7,Ingot,snp.efi",
];

export const benchmark: Benchmark<"servers" | "seconds"> = {
  summary: "Known Servers broadcast PXE discovers. Beside dnsmasq as a proxy.",
  sizes: {
    servers: {
      default: 10_000,
      description: "Servers, which ask in turn. Each is answered 100 times a second at most",
    },
    seconds: { default: 4, description: "How long each run keeps asking" },
    repeats: repeats(5),
  },
  isolated: true,
  prepare: () => findWithStack("dnsmasq"),

  async run({ servers, seconds, repeats: times }) {
    const cables = {
      ours: await layCable("ingot", { serverIsHere: true, clientHasAddress: false }),
      dnsmasq: await layCable("dnsmasq", { clientHasAddress: false }),
    };
    await using known = await startKnownServers(servers, {
      services: ["boot-service"],
      host: SERVER_ADDRESS,
      standardPorts: true,
    });
    await using dnsmasq = await startUdpPeer(cables.dnsmasq, "dnsmasq", { port: 67, args: AS_PROXY });

    const contender = (cable: Cable, server: number) => async (): Promise<Run> => {
      const hall = cable.atClient(process.execPath, [join(import.meta.dirname, "hall.ts"), `${servers}`, `${seconds}`]);
      const { result, cpuSeconds } = await timed({ server }, () => command(hall.command, hall.args));
      return { ...(JSON.parse(result) as Tally), cpuSeconds: cpuSeconds.server };
    };
    const runs = await inTurn(
      {
        ours: contender(cables.ours, known.stack.services["boot-service"].pid),
        dnsmasq: contender(cables.dnsmasq, dnsmasq.pid),
      },
      { times },
    );

    const beside = (name: string, unit: string, of: (run: Run) => number): Figure => ({
      name,
      unit,
      samples: runs.ours.map(of),
      peer: { name: "dnsmasq", samples: runs.dnsmasq.map(of) },
    });
    // In all, because a median would hide a run that failed.
    const total = (name: string, side: keyof typeof runs, of: keyof Tally): Figure => ({
      name,
      unit: "",
      samples: [runs[side].reduce((sum, run) => sum + run[of].failed, 0)],
    });
    const allOffers = ({ steady, atOnce }: Run): number => steady.offers + servers - atOnce.failed;
    return [
      { ...beside("offers", "/s", ({ steady }) => steady.offers / steady.seconds), target: { atLeast: 1 } },
      beside("server CPU for each", "µs", (run) => (1e6 * run.cpuSeconds) / allOffers(run)),
      beside("generator's load", "% of a core", ({ steady }) => (100 * steady.ownCpuSeconds) / steady.seconds),
      total("unanswered", "ours", "steady"),
      total("unanswered by dnsmasq", "dnsmasq", "steady"),
      { ...total("unanswered when all ask at once", "ours", "atOnce"), target: { atMost: 0 } },
      total("unanswered then by dnsmasq", "dnsmasq", "atOnce"),
    ];
  },
};
