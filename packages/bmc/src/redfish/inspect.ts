import { BmcError } from "../error.ts";
import { known, type BmcInventory } from "../inventory.ts";
import { amountAt, at, linkAt, linksAt, listAt } from "./json.ts";
import {
  diskIn,
  interfaceIn,
  macOf,
  moduleIn,
  nameplateOf,
  processorIn,
  processorsInSummary,
  textAt,
} from "./parts.ts";
import { managersOf, uuidOf } from "./systems.ts";
import type { Resource, Visit } from "./visit.ts";

const bootModes = new Map<unknown, BmcInventory["bootMode"]>([
  ["UEFI", "uefi"],
  ["Legacy", "bios"],
]);
const tpmVersions = new Map<unknown, BmcInventory["tpmVersion"]>([
  ["TPM1_2", "1.2"],
  ["TPM2_0", "2.0"],
]);

/** BMCs refuse some lists without a licence, or while the machine is off. Such a list is left out whole. */
async function ifShown<T>(read: Promise<T[]>): Promise<T[]> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof BmcError && ["CommandFailed", "InsufficientPrivilege"].includes(error.reason)) return [];
    throw error;
  }
}

async function membersOf(visit: Visit, owner: Resource, collection: string): Promise<unknown[]> {
  const members = await visit.findAll(await visit.members(linkAt(owner.body, collection)));
  return members.map(({ body }) => body);
}

export async function inspect(visit: Visit, system: Resource): Promise<BmcInventory> {
  const { body } = system;
  const managers = await ifShown(managersOf(visit, system));
  const processors = (await ifShown(membersOf(visit, system, "Processors"))).flatMap(processorIn);
  const memoryModules = (await ifShown(membersOf(visit, system, "Memory"))).flatMap(moduleIn);
  const [secureBoot] = await ifShown(visit.findAll([linkAt(body, "SecureBoot") ?? []].flat()));
  const isSecure = at(secureBoot?.body, "SecureBootEnable");
  const summaryMib = Math.round(1024 * (amountAt(body, "MemorySummary", "TotalSystemMemoryGiB") ?? 0));
  const tpm = listAt(body, "TrustedModules").find((each) => (at(each, "Status", "State") ?? "Enabled") === "Enabled");

  return {
    ...known({
      uuid: uuidOf(system),
      hostname: textAt(body, "HostName"),
      memorySize: memoryModules.reduce((sum, { size = 0 }) => sum + size, 0) || summaryMib || undefined,
      bootMode: bootModes.get(at(body, "Boot", "BootSourceOverrideMode")),
      secureBoot: typeof isSecure === "boolean" ? isSecure : undefined,
      tpmVersion: tpmVersions.get(at(tpm, "InterfaceType")),
    }),
    system: known({ ...nameplateOf(body), skuNumber: textAt(body, "SKU") }),
    processors: processors.length > 0 ? processors : processorsInSummary(at(body, "ProcessorSummary")),
    memoryModules,
    disks: await disksOf(visit, system),
    interfaces: await interfacesOf(visit, system, managers),
    firmware: known({ bios: textAt(body, "BiosVersion"), bmc: textAt(managers[0]?.body, "FirmwareVersion") }),
  };
}

async function disksOf(visit: Visit, system: Resource): Promise<BmcInventory["disks"]> {
  const controllers = await ifShown(membersOf(visit, system, "Storage"));
  const drives = await ifShown(visit.findAll(controllers.flatMap((controller) => linksAt(controller, "Drives"))));
  if (drives.length > 0) return drives.flatMap(({ body }) => diskIn(body));
  const simple = await ifShown(membersOf(visit, system, "SimpleStorage"));
  // This older list has backplanes and enclosures too, which hold no bytes.
  const devices = simple.flatMap((controller) => listAt(controller, "Devices")).slice(0, 256);
  return devices.flatMap(diskIn).filter(({ size }) => size !== undefined);
}

/** The MACs say which machine this is, so a failure to list them fails the inspection. */
async function interfacesOf(visit: Visit, system: Resource, managers: Resource[]): Promise<BmcInventory["interfaces"]> {
  const ports = (await membersOf(visit, system, "EthernetInterfaces")).flatMap(interfaceIn);
  const taken = new Set<string | undefined>();
  for (const manager of managers) {
    for (const own of await ifShown(membersOf(visit, manager, "EthernetInterfaces"))) taken.add(macOf(own));
  }
  return ports.filter(({ mac }) => !taken.has(mac) && taken.add(mac));
}
