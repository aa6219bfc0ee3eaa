import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";

/** What has been done to a machine, by its own disks and logs rather than by Ingot's word. */
export interface Evidence {
  digests: string[];
  writes: number[];
  /** Such as "on by bmc". */
  power: string[];
  /** The BMC commands that change something. */
  commands: string[];
}

const commandsOf = ({ bmc, redfish, managementApi }: Machine): { name: string; changes: boolean }[] =>
  (bmc ?? redfish ?? managementApi)?.commands ?? [];

export const powerLogOf = (machine: Machine): string[] =>
  machine.powerLog.map(({ action, by }) => `${action} by ${by}`);

export async function evidenceOf(machine: Machine): Promise<Evidence> {
  return {
    digests: await Promise.all(machine.disks.map((disk) => disk.digest())),
    writes: machine.disks.map(({ writes }) => writes),
    power: powerLogOf(machine),
    commands: commandsOf(machine).flatMap(({ name, changes }) => (changes ? name : [])),
  };
}

export async function isBlank(machine: Machine): Promise<boolean> {
  return (await Promise.all(machine.disks.map((disk) => disk.isAllZeros()))).every(Boolean);
}

/**
 * Waits until power-service has read the BMC several times more. It serves each BMC in order, so whatever it was
 * going to do about the present state it has done by then: the moment to check that nothing happened.
 */
export async function polledAgain(machine: Machine): Promise<void> {
  const reads = (): number => commandsOf(machine).filter(({ name }) => name === "power status").length;
  const wanted = reads() + 3;
  await eventually(() => {
    if (reads() < wanted) throw new Error("power-service is not reading this BMC.");
  });
}
