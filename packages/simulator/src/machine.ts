import { describeHardware } from "./bmc/describe.ts";
import { parseEndpoint } from "./boot-context.ts";
import { boot } from "./boot.ts";
import { attachDisks, type SimulatedDisk } from "./disks/disk.ts";
import { openShelf } from "./disks/shelf.ts";
import { type HardwareOptions, madeUpAddress, mergeHardware, resolveHardware } from "./hardware.ts";
import { linkAt } from "./link.ts";
import { type Management, startManagement } from "./management.ts";
import {
  DEFAULT_AGENT_TIMING,
  DEFAULT_TIMING,
  defaultQuirks,
  type MachineOptions,
  type MachineQuirks,
  type MachineTiming,
} from "./options.ts";
import { Power } from "./power.ts";
import { type MachineState, record, type Records } from "./records.ts";
import { openSavedState } from "./saved-state.ts";
import { SerialTerminal } from "./serial-terminal.ts";
import { withDefaults } from "./with-defaults.ts";

/** Disposing of a machine stops it and keeps its folder, in which it still counts as on if it was. */
export interface Machine extends Records, Readonly<Management>, AsyncDisposable {
  readonly state: MachineState;
  /** Whether the locator LED is lit. */
  readonly locator: boolean;
  /** The URL of the image in the virtual CD drive. */
  readonly media: string | undefined;
  readonly uuid: string;
  readonly hostname: string;
  readonly macs: readonly string[];
  readonly disks: readonly SimulatedDisk[];
  /** Assign to these at any time. */
  readonly quirks: MachineQuirks;
  readonly timing: MachineTiming;
  powerOn(): void;
  /** Cuts the power at once. Resolves when the machine has closed its files and sockets. */
  powerOff(): Promise<void>;
  powerCycle(): void;
  /** Replaces the parts that are named, while the machine is off. A disk keeps its data if it keeps its serial. */
  changeHardware(changes: HardwareOptions): Promise<void>;
}

/** Makes a machine that is switched off, or reopens the one in `options.dir` as it was left. */
export async function createMachine(options: MachineOptions): Promise<Machine> {
  const { dhcp, pxe, tftp } = options.network;
  const { gates } = options;
  const link = linkAt(options.address);
  const network = { dhcp: parseEndpoint(dhcp, link), pxe: parseEndpoint(pxe, link), tftp: parseEndpoint(tftp, link) };
  const saved = openSavedState(options.dir);
  const { seed } = saved.current;
  const quirks = withDefaults(defaultQuirks(madeUpAddress(seed)), options);
  const timing = withDefaults(DEFAULT_TIMING, options);
  const agentTiming = { ...DEFAULT_AGENT_TIMING, ...options.agentTiming };
  const records: Records = { powerLog: [], bootLog: [], bootFailures: [], configs: [], consoleLog: [] };

  const chosen = mergeHardware(saved.current.hardware, options);
  let hardware = resolveHardware(seed, chosen);
  const shelf = openShelf(options);
  let disks = attachDisks(shelf, hardware.disks);
  saved.update({ hardware: chosen });

  const serial = new SerialTerminal({
    hostname: () => hardware.hostname,
    state: () => power.state,
    consoleLog: records.consoleLog,
    hardware: () => [
      `UUID ${hardware.smbios.system.uuid}`,
      ...hardware.macs.map((mac) => `NIC  ${mac}`),
      ...disks.map(({ deviceName }) => `Disk ${deviceName}`),
    ],
  });
  const say = (line: string): void => {
    record(records.consoleLog, line);
    serial.print(line);
  };
  const power: Power = new Power(
    records.powerLog,
    (request) => {
      const { signal } = request;
      const inBand = management.bmc?.inBand;
      return boot(
        { hardware, disks, inBand, link, network, quirks, timing, agentTiming, gates, records, say, signal },
        request,
      );
    },
    (on) => {
      saved.update({ on });
      // By then the machine is in its new state.
      queueMicrotask(() => serial.print(on ? "Power on" : "Power off"));
    },
  );
  const chassis = power.chassis({
    describe: () => describeHardware(hardware, disks),
    serial,
    heedsPowerButton: () => !quirks.ignoresShutdown,
  });
  const management = await startManagement(options, chassis, saved);
  if (saved.current.on) power.set(true, "resume");

  let disposal: Promise<void> | undefined;
  async function dispose(): Promise<void> {
    await power.unplug();
    await (management.bmc ?? management.redfish ?? management.managementApi)?.[Symbol.asyncDispose]();
  }

  return {
    ...records,
    ...management,
    quirks,
    timing,
    get state() {
      return power.state;
    },
    get locator() {
      return power.locator;
    },
    get media() {
      return power.media;
    },
    get uuid() {
      return hardware.smbios.system.uuid;
    },
    get hostname() {
      return hardware.hostname;
    },
    get macs() {
      return hardware.macs;
    },
    get disks() {
      return disks;
    },
    powerOn: () => power.set(true, "button"),
    powerCycle: () => power.cycle("button"),
    powerOff() {
      power.set(false, "button");
      return power.settled();
    },
    async changeHardware(changes) {
      await power.settled();
      if (power.state !== "off") throw new Error("Switch the machine off before changing its hardware.");
      const changed = mergeHardware(saved.current.hardware, changes);
      const next = resolveHardware(seed, changed);
      if (changes.disks) disks = attachDisks(shelf, next.disks);
      hardware = next;
      saved.update({ hardware: changed });
    },
    [Symbol.asyncDispose]: () => (disposal ??= dispose()),
  };
}
