import { join } from "node:path";
import { type Firmware, type Hall, type Machine, type MachineOptions, openHall } from "@ingot/simulator";
import type { Stack } from "@ingot/stack";
import { mostAtOnce, mostInTable } from "./sizes.ts";

type BmcKind = NonNullable<MachineOptions["bmc"]>;

export interface DemoMachine {
  /** Also its host name, and the name of its claim. */
  name: string;
  firmware: Firmware;
  bmc: BmcKind;
  simulated: Machine;
}

// A machine's kind follows from its number alone, so a folder reopens the same whatever --machines says.
const firmwares: Firmware[] = ["uefi", "bios", "uefi", "uefi-http", "uefi"];
const bmcs: BmcKind[] = ["ipmi", "http", "none", "ipmi", "ipmi", "ipmi"];

const kindOf = (index: number): Omit<DemoMachine, "simulated"> => ({
  name: `demo-${String(index + 1).padStart(2, "0")}`,
  firmware: firmwares[index % firmwares.length] ?? "uefi",
  bmc: bmcs[index % bmcs.length] ?? "ipmi",
});

/** Makes the machines, or reopens them as they were left. A new one has blank disks and is off. */
export async function openRack(
  stack: Pick<Stack, "dir" | "network">,
  count: number,
  signal: AbortSignal,
): Promise<{ machines: DemoMachine[]; hall: Hall }> {
  function optionsOf(index: number): Partial<MachineOptions> {
    const { name, firmware, bmc } = kindOf(index);
    return {
      dir: join(stack.dir, "machines", name),
      hostname: name,
      firmware,
      bmc,
      cachesDisks: false,
      // A machine that restarts sooner than a busy boot-service hears of its release would boot its old system.
      ...(count > mostInTable && { cachesDisks: true, postMs: 2000 }),
      // The first ones, which people play with, have the simulator's usual disk: it has room for any config.
      ...(index < mostInTable && { disks: undefined }),
    };
  }
  const hall = await openHall({ count, network: stack.network, optionsOf, bootingAtOnce: mostAtOnce, signal });
  return { hall, machines: hall.machines.map((simulated, index) => ({ ...kindOf(index), simulated })) };
}

export function describeHardware({ firmware, bmc }: DemoMachine): string {
  return `${firmware.toUpperCase()}, ${{ ipmi: "IPMI", redfish: "Redfish", http: "HTTP API", none: "no BMC" }[bmc]}`;
}
