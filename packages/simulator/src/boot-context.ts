import type { Timing as AgentTiming } from "@ingot/agent-core";
import type { IpmiTransport } from "@ingot/bmc";
import { splitHostPort } from "@ingot/endpoint";
import type { SimulatedDisk } from "./disks/disk.ts";
import type { Hardware } from "./hardware.ts";
import type { Link } from "./link.ts";
import type { MachineOptions, MachineQuirks, MachineTiming, Network } from "./options.ts";
import type { Records } from "./records.ts";

export interface Endpoint {
  host: string;
  port: number;
}

/** The machine as firmware and software see it, for the length of one boot. */
export interface BootContext {
  hardware: Hardware;
  disks: SimulatedDisk[];
  inBand: IpmiTransport | undefined;
  link: Link;
  network: Record<keyof Network, Endpoint>;
  quirks: MachineQuirks;
  timing: MachineTiming;
  agentTiming: Partial<AgentTiming>;
  gates?: MachineOptions["gates"];
  records: Records;
  say: (line: string) => void;
  /** Aborts when the machine loses power or restarts. */
  signal: AbortSignal;
}

export function parseEndpoint(text: string, link: Link): Endpoint {
  const { host = "", port = 0 } = splitHostPort(text) ?? {};
  if (!link.reaches(host) || port < 1) {
    throw new RangeError(`Simulated machines need a ${link.name} address such as ${link.address}:6767, not "${text}"`);
  }
  return { host, port };
}

export function bootMacOf({ hardware, quirks }: BootContext): string {
  const mac = hardware.macs[quirks.bootNic];
  if (mac === undefined) throw new RangeError(`bootNic is ${quirks.bootNic}, but there is no such NIC`);
  return mac;
}
