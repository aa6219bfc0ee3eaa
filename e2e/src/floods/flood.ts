import type { MachineOptions } from "@ingot/simulator";
import type { ProcessName, StackOptions } from "@ingot/stack";
import type { Figure } from "../bench/benchmark.ts";
import type { Size } from "../measure/sizes.ts";
import type { Site } from "../site/index.ts";
import type { Random } from "./random.ts";

export const floodSizes = {
  seed: { default: 1, description: "Decides every mutation and every made-up machine", least: 0 },
  datagrams: { default: 1_000_000, description: "How many must reach each UDP listener" },
  transfers: { default: 4096, description: "--max-tftp-transfers. The flood asks for a quarter more", least: 64 },
  connections: { default: 10_000, description: "--max-http-connections. The flood opens a fifth more", least: 200 },
  machines: { default: 12_000, description: "--max-unaccepted-servers. The flood makes up more", least: 10 },
  minutes: { default: 20, description: "A flood that is not over by then has failed" },
} satisfies Record<string, Size>;

export type Sizes = Record<keyof typeof floodSizes, number>;

export interface Scene {
  site: Site;
  sizes: Sizes;
  random: Random;
  /** Aborts when the time is up, or a service has ended. */
  signal: AbortSignal;
  /** Call it at the height of the flood, and keep that up. Resolves once a real machine runs its installed system. */
  realBoot: () => Promise<void>;
}

export interface Flood {
  summary: string;
  set?: (sizes: Sizes) => StackOptions["set"];
  /** How the real machine differs from the usual one. */
  machine?: Partial<MachineOptions>;
  /** The flood leaves no room for a new Server, so the real machine's is made beforehand. */
  stopsDiscovery?: boolean;
  /** The most memory that a process may hold, where that is more than usual. */
  memoryMiB?: Partial<Record<ProcessName, number>>;
  run(scene: Scene): Promise<Figure[]>;
}

export const portOf = (address: string): number => Number(address.slice(address.lastIndexOf(":") + 1));

/** Real machines call from 127.0.0.1. A flood comes from other addresses of the loopback interface. */
export const loopback = "127.0.0.1";
export const floodAddress = (index: number): string => `127.77.${(index >> 7) & 0xff}.${(index & 0x7f) + 1}`;
