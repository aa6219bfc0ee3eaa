import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type DiskSchema, DiskType, type Inventory, InventorySchema, SkipReason } from "@ingot/proto";
import { parseSmbios } from "@ingot/smbios";
import type { Agent } from "./agent.ts";
import { inspectDisk } from "./disks/inspect.ts";
import { isRaidVolume } from "./disks/raid.ts";
import { selectDisks, skipReasonOf } from "./disks/scope.ts";
import type { HostDisk } from "./host.ts";
import { selectInterfaces } from "./interfaces.ts";
import { selectPci } from "./pci.ts";
import { cut, cutFields, LIMITS } from "./text.ts";

// A look holds both ends of a disk in memory.
const DISKS_INSPECTED_AT_ONCE = 8;

const BMC_FIRMWARE = /\b(BMC|iDRAC\d*|iLO|XCC|Management Controller)\b/i;

const DISK_TYPES: Record<HostDisk["type"], DiskType> = {
  ssd: DiskType.SSD,
  hdd: DiskType.HDD,
  nvme: DiskType.NVME,
  sd: DiskType.SD,
  optical: DiskType.UNSPECIFIED,
  unknown: DiskType.UNSPECIFIED,
};

/** Looks at the machine, writing nothing. `disks` are the ones that the inventory lists. */
export async function takeInventory(
  { host, links, credentials, bootMac, timing }: Pick<Agent, "host" | "links" | "credentials" | "bootMac" | "timing">,
  signal: AbortSignal,
): Promise<{ inventory: Inventory; disks: HostDisk[] }> {
  const smbios = parseSmbios((await host.smbios()) ?? new Uint8Array());
  const { system, bios, processors, memoryDevices, firmwareComponents } = smbios;
  const disks = selectDisks(await host.disks());

  const contents = new Map<HostDisk, string>();
  const waiting = disks.filter((disk) => skipReasonOf(disk) === SkipReason.UNSPECIFIED).values();
  await Promise.all(
    Array.from({ length: DISKS_INSPECTED_AT_ONCE }, async () => {
      for (const disk of waiting) contents.set(disk, await inspectDisk(disk, timing.diskMs, signal));
    }),
  );

  // After the disks, whose listing waits for every driver.
  const { bootMode, secureBoot, tpmVersion, pciDevices } = await host.platform();
  const inventory = create(InventorySchema, {
    hostname: cut(await host.hostname()),
    system: cutFields(system),
    processors: processors
      .filter(({ populated }) => populated)
      .slice(0, LIMITS.processors)
      .map(({ manufacturer, version, serialNumber, currentSpeedMhz: speedMhz, coreCount, threadCount }) =>
        cutFields({ manufacturer, productName: version, serialNumber, speedMhz, coreCount, threadCount }),
      ),
    memoryModules: memoryDevices
      .filter(({ populated }) => populated)
      .slice(0, LIMITS.memoryModules)
      .map(({ manufacturer, partNumber, serialNumber, type, sizeMb, speedMts }) =>
        cutFields({ manufacturer, productName: partNumber, serialNumber, type, sizeMb, speedMts: plausible(speedMts) }),
      ),
    disks: disks.map((disk) => describeDisk(disk, contents.get(disk) ?? "")),
    interfaces: selectInterfaces(await host.interfaces(), bootMac),
    links: links.known,
    ...selectPci(pciDevices),
    firmware: {
      biosVendor: fact(bios.vendor),
      biosVersion: fact(bios.version),
      biosDate: fact(bios.releaseDate),
      bmcVersion: fact(firmwareComponents.find(({ name }) => BMC_FIRMWARE.test(name))?.version),
      bootMode,
      secureBoot,
    },
    tpmVersion,
    endorsementKey: await credentials.endorsementKey(),
  });
  return { inventory, disks };
}

export function describeDisk(disk: HostDisk, content: string): MessageInitShape<typeof DiskSchema> {
  return cutFields({
    deviceName: disk.deviceName,
    type: DISK_TYPES[disk.type],
    sizeBytes: BigInt(disk.sizeBytes),
    model: disk.model,
    serial: disk.serial,
    wwid: disk.wwid,
    uuid: disk.uuid,
    path: disk.path ?? "",
    firmwareVersion: fact(disk.firmwareVersion),
    skipReason: skipReasonOf(disk),
    content,
    usb: disk.usb,
    raidVolume: isRaidVolume(disk),
  });
}

const fact = (text = ""): string => cut(text, LIMITS.fact);

/** A nonsensical speed counts as unknown, rather than getting the whole inventory refused. */
function plausible(speedMts: number): number {
  return speedMts <= LIMITS.memorySpeedMts ? speedMts : 0;
}
