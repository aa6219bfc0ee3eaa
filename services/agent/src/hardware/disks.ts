import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BlockDevice, Drive, HostDisk } from "@ingot/agent-core";
import type { OpenPorts } from "./drive-ports.ts";
import { diskFirmware } from "./disk-firmware.ts";
import { diskPath } from "./disk-path.ts";
import { attribute, binaryAttribute, entries, has, isOnUsb } from "./sysfs.ts";
import { volumesOf } from "./volumes.ts";

/** Names what is not a disk, rather than what is, so that the disk of an unfamiliar driver is still wiped. */
const NOT_A_DISK = /^(loop|ram|zram|nbd|dm-|md)\d+$/;
/** sysfs counts in these units whatever the disk's own sector size. */
const SYSFS_SECTOR_BYTES = 512;
const MAX_BOOT_IMAGE_BYTES = 1 << 30;
const SCSI_TYPE_CD_ROM = "5";

export type OpenDevice = (
  path: string,
  options: { access: "read" | "write"; sizeBytes: number; sectorSize: number },
) => Promise<BlockDevice>;

export function listDisks(sys: string, openDevice: OpenDevice, ports: OpenPorts): HostDisk[] {
  return (
    entries(sys, "block")
      // Each path to a multipath NVMe namespace is a hidden device, beside the one that stands for them all.
      .filter((name) => !NOT_A_DISK.test(name) && attribute(sys, "block", name, "hidden") !== "1")
      .filter((name) => !isBootImage(join(sys, "block", name)))
      .map((name) => describe(sys, name, openDevice, ports))
  );
}

/** UEFI HTTP boot leaves the image that it started in RAM, and describes it as persistent memory on no module. */
function isBootImage(disk: string): boolean {
  if (!/\/pmem\d+$/.test(disk) || !has(disk, "device")) return false;
  const region = dirname(realpathSync(join(disk, "device")));
  const isSmall = Number(attribute(disk, "size")) * SYSFS_SECTOR_BYTES < MAX_BOOT_IMAGE_BYTES;
  return isSmall && has(region, "nfit") && attribute(region, "mappings") === "0";
}

function describe(sys: string, name: string, openDevice: OpenDevice, ports: OpenPorts): HostDisk {
  const disk = join(sys, "block", name);
  const deviceName = `/dev/${name.replaceAll("!", "/")}`;
  const sectors = attribute(disk, "size");
  // Taking an unknown size for zero would put the disk outside the wipe.
  if (!/^\d+$/.test(sectors)) throw new Error(`the size of ${deviceName} cannot be read`);
  const sizeBytes = Number(sectors) * SYSFS_SECTOR_BYTES;
  const sectorSize = Number(attribute(disk, "queue/logical_block_size")) || SYSFS_SECTOR_BYTES;
  const sequence = attribute(disk, "diskseq");
  // A virtio disk has a PCI number here; only a SCSI device has a vendor's name.
  const vendor = has(disk, "device/scsi_level") ? attribute(disk, "device/vendor") : "";
  const serial = attribute(disk, "serial") || attribute(disk, "device/serial") || scsiSerial(disk);

  async function stillListed<T>(opening: Promise<T>, close: (opened: T) => PromiseLike<void>): Promise<T> {
    const opened = await opening;
    // A disk that is plugged in takes over the name of one that was pulled, but never its sequence number.
    if (attribute(disk, "diskseq") === sequence) return opened;
    await close(opened);
    throw new Error(`${deviceName} was replaced after it was listed`);
  }

  function driveOf(): Drive | undefined {
    const dispose = (port: AsyncDisposable): PromiseLike<void> => port[Symbol.asyncDispose]();
    if (name.startsWith("nvme")) {
      // Some models give every drive the same subsystem name.
      const subsystem = `${attribute(disk, "device/subsysnqn")} ${serial}`;
      return { protocol: "nvme", subsystem, open: () => stillListed(ports.nvme(deviceName), dispose) };
    }
    // Whatever translates SCSI for a SATA disk gives it this vendor.
    return vendor === "ATA" ? { protocol: "ata", open: () => stillListed(ports.ata(deviceName), dispose) } : undefined;
  }

  return {
    deviceName,
    type: typeOf(name, disk),
    sizeBytes,
    vendor,
    model: attribute(disk, "device/model") || attribute(disk, "device/name"),
    serial,
    wwid: attribute(disk, "wwid") || attribute(disk, "device/wwid"),
    uuid: attribute(disk, "uuid"),
    path: diskPath(disk),
    firmwareVersion: diskFirmware(disk),
    readOnly: attribute(disk, "ro") === "1",
    usb: isOnUsb(sys, disk),
    driver: scsiDriverOf(sys, disk),
    drive: driveOf(),
    volumes: () => volumesOf(deviceName, disk),
    open: (access) =>
      stillListed(openDevice(deviceName, { access, sizeBytes, sectorSize }), (device) => device.close()),
  };
}

function scsiDriverOf(sys: string, disk: string): string | undefined {
  const host = /\/(host\d+)\//.exec(realpathSync(disk))?.[1];
  return host && attribute(sys, "class/scsi_host", host, "proc_name");
}

function typeOf(name: string, disk: string): HostDisk["type"] {
  if (name.startsWith("nvme")) return "nvme";
  if (name.startsWith("mmcblk")) return "sd";
  if (attribute(disk, "device/type") === SCSI_TYPE_CD_ROM) return "optical";
  const rotational = attribute(disk, "queue/rotational");
  if (rotational === "") return "unknown";
  return rotational === "1" ? "hdd" : "ssd";
}

/** The Unit Serial Number page: a four-byte header that ends with the length, then padded text. */
function scsiSerial(disk: string): string {
  const page = binaryAttribute(disk, "device/vpd_pg80");
  if (page.length < 4) return "";
  return page
    .toString("latin1", 4, 4 + page.readUInt16BE(2))
    .replaceAll("\0", "")
    .trim();
}
