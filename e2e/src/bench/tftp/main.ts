import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findIpxe } from "@ingot/local-cluster";
import { serviceNames, startStack } from "@ingot/stack";
import { command } from "../../lab/command.ts";
import { type Cable, layCable, SERVER_ADDRESS } from "../../measure/cable.ts";
import { BARE_DNSMASQ, findWithStack, startUdpPeer } from "../../measure/udp-peer.ts";
import { timed } from "../../measure/usage.ts";
import { type Benchmark, type Figure, inTurn, progress, repeats } from "../benchmark.ts";
import { median } from "../report.ts";
import { lineUpClients } from "./clients.ts";
import { cpuSecondsOfForks } from "./forks.ts";

const FILE = "ipxe.efi";
const FILE_BYTES = 1 << 20;
/** The benchmark mounts its own there, so no disk is measured and nothing is left behind. */
const MEMORY = "/dev/shm";

interface Run {
  seconds: number;
  cpuSeconds: number;
  failures: number;
}

/** boot-service serves only real boot programs, so the file is one, filled up with random bytes. */
async function writeProgram(root: string): Promise<Buffer> {
  const program = await readFile(join(await findIpxe(), "snponly.efi"));
  const content = Buffer.concat([program, randomBytes(FILE_BYTES - program.length)]);
  await mkdir(root);
  await writeFile(join(root, FILE), content);
  return content;
}

export const benchmark: Benchmark<"clients"> = {
  summary: "atftp clients fetch 1 MiB at once, with blksize 1468. Beside dnsmasq and tftpd-hpa.",
  sizes: { clients: { default: 200, description: "Clients at once" }, repeats: repeats(5) },
  isolated: true,
  prepare: () => findWithStack("atftp", "dnsmasq", "in.tftpd"),

  async run({ clients, repeats: times }) {
    await command("mount", ["-t", "tmpfs", "tmpfs", MEMORY]);
    const root = join(MEMORY, "root");
    const content = await writeProgram(root);
    const cables = {
      ours: await layCable("ingot", { serverIsHere: true }),
      dnsmasq: await layCable("dnsmasq"),
      hpa: await layCable("hpa"),
    };
    await using stack = await startStack({
      host: SERVER_ADDRESS,
      standardPorts: true,
      // With its script built in, the file would differ from the peers'.
      set: { "boot-service": { "ipxe-dir": root, "embed-script": false } },
      onProgress: progress,
    });
    // The others have made the Secrets that boot-service waits for.
    await Promise.all(serviceNames.flatMap((name) => (name === "boot-service" ? [] : stack.services[name].stop())));
    await using dnsmasq = await startUdpPeer(cables.dnsmasq, "dnsmasq", {
      port: 69,
      args: [...BARE_DNSMASQ, "--enable-tftp", `--tftp-root=${root}`, `--tftp-max=${2 * clients}`, "--quiet-tftp"],
    });
    await using hpa = await startUdpPeer(cables.hpa, "in.tftpd", {
      port: 69,
      args: ["--foreground", "--ipv4", "--secure", root],
    });

    const contender =
      (cable: Cable, server: number, ...more: string[]) =>
      async (): Promise<Run> => {
        const options = ["blksize 1468", ...more];
        const lined = await lineUpClients(cable, { name: FILE, content, dir: MEMORY, clients, options });
        const { seconds, cpuSeconds } = await timed({ server }, () => lined.fetch());
        return { seconds, cpuSeconds: cpuSeconds.server, failures: await lined.countFailures() };
      };
    const { pid } = stack.services["boot-service"];
    const runs = await inTurn(
      {
        ours: contender(cables.ours, pid),
        dnsmasq: contender(cables.dnsmasq, dnsmasq.pid),
        windowed: contender(cables.ours, pid, "windowsize 16"),
        "tftpd-hpa": contender(cables.hpa, hpa.pid),
      },
      { times },
    );
    progress("One more run of tftpd-hpa, for the CPU time of its forks");
    const forks = await cpuSecondsOfForks(hpa.pid, contender(cables.hpa, hpa.pid));
    for (const run of runs["tftpd-hpa"]) run.cpuSeconds += forks;
    return figuresOf(runs);
  },
};

function figuresOf(runs: Record<"ours" | "windowed" | "dnsmasq" | "tftpd-hpa", Run[]>): Figure[] {
  type Name = keyof typeof runs;
  const of = (name: Name, field: keyof Run): number[] => runs[name].map((run) => run[field]);
  const peer = (name: Name, field: keyof Run): Figure["peer"] => ({ name, samples: of(name, field) });
  // In all, because a median would hide a run that failed.
  const failures = (...names: Name[]): number[] => [
    names.flatMap((name) => of(name, "failures")).reduce((sum, each) => sum + each),
  ];
  const isDnsmasqFaster = median(of("dnsmasq", "seconds")) <= median(of("tftpd-hpa", "seconds"));
  const [faster, slower]: [Name, Name] = isDnsmasqFaster ? ["dnsmasq", "tftpd-hpa"] : ["tftpd-hpa", "dnsmasq"];
  const wall = { unit: "s", samples: of("ours", "seconds"), peer: peer(faster, "seconds") };
  const cpu = { unit: "s", samples: of("ours", "cpuSeconds"), peer: peer(faster, "cpuSeconds") };
  return [
    { name: "failed transfers", unit: "", samples: failures("ours", "windowed"), target: { atMost: 0 } },
    { name: "wall", ...wall, target: { atMost: 1 } },
    { name: "wall, windowsize 16", ...wall, samples: of("windowed", "seconds"), target: { atMost: 0.5 } },
    { name: "wall, beside the slower", ...wall, peer: peer(slower, "seconds") },
    { name: "server CPU", ...cpu },
    { name: "server CPU, windowsize 16", ...cpu, samples: of("windowed", "cpuSeconds") },
    { name: "server CPU, beside the slower", ...cpu, peer: peer(slower, "cpuSeconds") },
    { name: "failed transfers of dnsmasq", unit: "", samples: failures("dnsmasq") },
    { name: "failed transfers of tftpd-hpa", unit: "", samples: failures("tftpd-hpa") },
  ];
}
