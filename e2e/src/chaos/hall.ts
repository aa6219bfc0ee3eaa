import { openHall, type Machine, type Network, type SimulatedBmc } from "@ingot/simulator";
import { inTurn } from "./dice.ts";
import { lossyRelay, type Loses } from "./lossy-udp.ts";

/** A simulated machine, and what the run has done to it. */
export interface Rig {
  name: string;
  /** Its Server's name. */
  server: string;
  machine: Machine;
  bmc: SimulatedBmc;
  /** Set during a fault of its BMC. It hears each request, and says whether that goes unanswered. */
  bmcFault?: (command: string | undefined) => boolean;
  /** When Ingot last set about restarting it, unless it has been switched since. */
  restartSentAt?: number;
  /** The faults that it has had after which Ingot waits for a person, by design. */
  needs: Set<"a new disk" | "a look">;
}

export interface Hall extends AsyncDisposable {
  rigs: Rig[];
  rig(name: string): Rig;
}

const disk = { sizeBytes: 128 * 1024 };

/** Machines that are off, each with a system disk and a data disk, and reached only through lossy UDP. */
export async function rackHall(count: number, direct: Network, loses: Loses): Promise<Hall> {
  await using undo = new AsyncDisposableStack();
  const through = async (server: string, protocol: "DHCP" | "TFTP"): Promise<string> =>
    undo.use(await lossyRelay(server, (direction) => loses(protocol, direction))).address;
  const network = {
    dhcp: await through(direct.dhcp, "DHCP"),
    pxe: await through(direct.pxe, "DHCP"),
    tftp: await through(direct.tftp, "TFTP"),
  };

  const nameOf = (index: number): string => `machine-${index + 1}`;
  const { machines } = undo.use(
    await openHall({
      count,
      network,
      optionsOf: (index) => ({
        hostname: nameOf(index),
        disks: [disk, disk],
        firmware: inTurn(["uefi", "bios", "uefi", "uefi-http"] as const, index),
        talos: index % 5 === 4,
        // Firmware gives up soon enough that an outage sends it to whatever its disk holds.
        dhcpMs: 5000,
        retryMs: 500,
        ipxeSecondMs: 20,
      }),
    }),
  );
  const rigs = new Map<string, Rig>();
  for (const [index, machine] of machines.entries()) {
    const [name, { bmc, uuid }] = [nameOf(index), machine];
    if (!bmc) throw new Error(`${name} has no IPMI BMC.`);
    const rig: Rig = { name, server: uuid.toLowerCase(), machine, bmc, needs: new Set() };
    bmc.quirks.dropPacket = ({ direction, command }) => {
      if (direction === "reply") return loses("IPMI", direction);
      if (command === "boot pxe" && machine.state !== "off") rig.restartSentAt = performance.now();
      return loses("IPMI", direction) || (rig.bmcFault?.(command) ?? false);
    };
    for (const each of machine.disks) await each.fillWithRandomData();
    rigs.set(name, rig);
  }

  const parts = undo.move();
  return {
    rigs: [...rigs.values()],
    rig(name) {
      const rig = rigs.get(name);
      if (!rig) throw new Error(`There is no ${name}.`);
      return rig;
    },
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
