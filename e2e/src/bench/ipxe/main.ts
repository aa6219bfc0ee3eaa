import { join } from "node:path";
import { keySecrets, parseBootKeys } from "@ingot/fleet";
import { secrets } from "@ingot/kube";
import { eventually, findProgram, reservePort, startProcess } from "@ingot/local-cluster";
import { type KnownServer, startKnownServers } from "../../measure/known-servers.ts";
import { timed } from "../../measure/usage.ts";
import { runWrk } from "../../measure/wrk.ts";
import { type Benchmark, type Figure, figure, inTurn, progress, repeats } from "../benchmark.ts";
import { apiCalls, checkScript, otherAnswers, type Target } from "./checks.ts";
import { handOutAll } from "./hand-out.ts";
import { scriptFor } from "./requests.ts";

interface Run {
  perSecond: number;
  microseconds: number;
}

type Connection = Parameters<typeof scriptFor>[2];

/** How many machines' scripts are read and verified after each run. */
const checked = 50;

export const benchmark: Benchmark<"servers" | "claimed" | "connections" | "seconds"> = {
  summary: "Machines ask /ipxe what to boot, beside a constant reply from node:http.",
  sizes: {
    servers: { default: 10_000, least: 1000, description: "Available Servers, which are told to boot the agent" },
    claimed: { default: 1000, least: 500, description: "How many of them are then handed out, to boot an Environment" },
    connections: { default: 64, description: "Requests at once" },
    seconds: { default: 3, description: "How long each side is loaded" },
    repeats: repeats(3),
  },
  prepare: () => findProgram("wrk"),
  async run({ servers, claimed, connections, seconds, repeats: times }) {
    progress(`Starting boot-service with ${servers} Servers`);
    await using known = await startKnownServers(servers, { services: ["boot-service"] });
    const { kube, kubernetes, namespace, addresses, services } = known.stack;
    const service = services["boot-service"];
    const keys = await kube.get(secrets, { namespace, name: keySecrets.boot.name });
    if (!keys) throw new Error("The cluster has no token keys.");
    const { ring } = parseBootKeys(keys);
    const url = `http://${addresses.http}`;

    const port = String(await reservePort());
    const args = [join(import.meta.dirname, "bare-server.ts"), port];
    await using bare = startProcess({ name: "the bare server", command: process.execPath, args });
    await bare.ready(() => fetch(`http://127.0.0.1:${port}`));

    const totals = { wrong: 0, apiCalls: 0 };
    async function load(host: string, pid: number, machines: KnownServer[], connection: Connection): Promise<Run> {
      const script = scriptFor(machines, host, connection);
      const { result, cpuSeconds } = await timed({ pid }, () =>
        runWrk({ url: `http://${host}`, connections, threads: 1, seconds, script }),
      );
      totals.wrong += result.errors;
      return { perSecond: result.requests / result.seconds, microseconds: (cpuSeconds.pid * 1e6) / result.requests };
    }

    async function compare(name: string, machines: KnownServer[], target: Target, how: Connection): Promise<Figure[]> {
      progress(`Measuring ${name}`);
      async function ours(): Promise<Run> {
        const before = await otherAnswers(service.health, target);
        const run = await load(addresses.http, service.pid, machines, how);
        totals.wrong += Math.abs((await otherAnswers(service.health, target)) - before);
        const sample = machines.filter((_, index) => index % Math.ceil(machines.length / checked) === 0);
        for (const machine of sample) await checkScript(url, ring, machine, target);
        return run;
      }
      const callsBefore = await apiCalls(kubernetes);
      const runs = await inTurn({ ours, peer: () => load(`127.0.0.1:${port}`, bare.pid, machines, how) }, { times });
      totals.apiCalls += (await apiCalls(kubernetes)) - callsBefore;
      const beside = (what: keyof Run): Pick<Figure, "samples" | "peer"> => ({
        samples: runs.ours.map((run) => run[what]),
        peer: { name: "node:http", samples: runs.peer.map((run) => run[what]) },
      });
      return [
        { name, unit: "a second", ...beside("perSecond"), target: { atLeast: 0.5 } },
        { name: `${name}: CPU`, unit: "µs", ...beside("microseconds") },
      ];
    }

    const figures = [
      ...(await compare("the agent's script", known.servers, "agent", "keep-alive")),
      ...(await compare("the agent's script, a connection each", known.servers, "agent", "close")),
    ];
    const handedOut = known.servers.slice(0, claimed);
    progress(`Handing out ${handedOut.length} Servers`);
    const callsBefore = await apiCalls(kubernetes);
    await handOutAll(kube, handedOut);
    if ((await apiCalls(kubernetes)) === callsBefore) throw new Error("The count of API calls missed the hand-outs.");
    for (const machine of handedOut) await eventually(() => checkScript(url, ring, machine, "environment"));
    return [
      ...figures,
      ...(await compare("an Environment's script", handedOut, "environment", "keep-alive")),
      figure("errors, refusals and other answers", totals.wrong, { atMost: 0 }),
      figure("API-server calls", totals.apiCalls, { atMost: 0 }),
    ];
  },
};
