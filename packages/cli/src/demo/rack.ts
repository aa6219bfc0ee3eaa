import { join } from "node:path";
import { createMachine, type Firmware, type Machine, type MachineOptions } from "@ingot/simulator";
import type { Stack } from "@ingot/stack";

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

/** Makes the machines, or reopens them as they were left. A new one has blank disks and is off. */
export async function openRack(
  stack: Stack,
  count: number,
  signal: AbortSignal,
): Promise<{ machines: DemoMachine[] } & AsyncDisposable> {
  const machines: DemoMachine[] = [];
  await using undo = new AsyncDisposableStack();
  undo.defer(async () => {
    await Promise.all(machines.map(({ simulated }) => simulated[Symbol.asyncDispose]()));
  });

  for (let index = 0; index < count; index++) {
    signal.throwIfAborted();
    const name = `demo-${String(index + 1).padStart(2, "0")}`;
    const firmware = firmwares[index % firmwares.length] ?? "uefi";
    const bmc = bmcs[index % bmcs.length] ?? "ipmi";
    const dir = join(stack.dir, "machines", name);
    const simulated = await createMachine({ dir, network: stack.network, hostname: name, firmware, bmc });
    machines.push({ name, firmware, bmc, simulated });
  }
  const parts = undo.move();
  return { machines, [Symbol.asyncDispose]: () => parts.disposeAsync() };
}

export function describeHardware({ firmware, bmc }: DemoMachine): string {
  return `${firmware.toUpperCase()}, ${{ ipmi: "IPMI", redfish: "Redfish", http: "HTTP API", none: "no BMC" }[bmc]}`;
}
