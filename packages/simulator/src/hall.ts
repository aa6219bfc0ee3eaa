import { setImmediate as nextTurn } from "node:timers/promises";
import { reservePort } from "@ingot/local-cluster";
import { Gate } from "./gate.ts";
import { createMachine, type Machine } from "./machine.ts";
import type { MachineOptions, Network } from "./options.ts";
import { roomToRun } from "./open-files.ts";
import { holdsMachine } from "./saved-state.ts";

const HOSTS_PER_RACK = 250;
const MAX_HALL_MACHINES = 256 * HOSTS_PER_RACK;

/** The agent reads up to 4 MiB of a disk at each look, and a wipe writes as much and reads it back. */
const SMALL_DISK_BYTES = 256 * 1024;

export interface HallOptions {
  count: number;
  network: Network;
  /** How machine `index`, counted from 0, differs from the hall's usual one. */
  optionsOf?: (index: number) => Partial<MachineOptions>;
  /** How many may be in a network boot at once. The others wait their turn. The default is as many as fit. */
  bootingAtOnce?: number;
  /** Gives up, and closes the machines that it has opened. */
  signal?: AbortSignal;
}

export interface Hall extends AsyncDisposable {
  readonly machines: readonly Machine[];
  /** How many may be in a network boot at once. */
  readonly bootingAtOnce: number;
  /** How many are on, and wait for their turn to boot or to run what they booted. */
  readonly waiting: number;
}

const addressOf = (index: number): string =>
  `127.72.${Math.floor(index / HOSTS_PER_RACK)}.${1 + (index % HOSTS_PER_RACK)}`;

/**
 * Makes or reopens machines that are cheap enough to have by the thousand. Each has a loopback address of its own, so
 * their BMCs share one port, and takes one open file while it is off.
 */
export async function openHall(options: HallOptions): Promise<Hall> {
  const { count, network, optionsOf, signal } = options;
  if (!Number.isInteger(count) || count < 0 || count > MAX_HALL_MACHINES) {
    throw new RangeError(`A hall holds 0 to ${MAX_HALL_MACHINES} machines, not ${count}.`);
  }
  const room = roomToRun(count);
  const bootingAtOnce = Math.min(options.bootingAtOnce ?? room, room);
  const firmware = new Gate(bootingAtOnce);
  const software = new Gate(room);
  const machines: Machine[] = [];
  await using undo = new AsyncDisposableStack();
  undo.defer(async () => {
    await Promise.all(machines.map((machine) => machine[Symbol.asyncDispose]()));
  });

  const bmcPort = await reservePort();
  for (let index = 0; index < count; index++) {
    // Making a machine waits for no I/O, so without this not even Ctrl-C would be heard.
    if (index % 50 === 0) await nextTurn();
    signal?.throwIfAborted();
    const own = optionsOf?.(index) ?? {};
    // A reopened machine keeps its disks, which another size would cut short.
    const isNew = own.dir === undefined || !holdsMachine(own.dir);
    machines.push(
      await createMachine({
        network,
        address: addressOf(index),
        bmcPort,
        cachesDisks: true,
        ipxeKeepsAlive: true,
        // Without a BMC it stays in the agent for as long as it is free, on the open file that a BMC would have.
        gates: own.bmc === "none" ? { firmware } : { firmware, software },
        ...(isNew && { disks: [{ sizeBytes: SMALL_DISK_BYTES }] }),
        ...own,
        // As seldom as on a real machine.
        agentTiming: { addressPollMs: 5000, ...own.agentTiming },
      }),
    );
  }
  const parts = undo.move();
  return {
    machines,
    bootingAtOnce,
    get waiting() {
      return firmware.waiting + software.waiting;
    },
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
