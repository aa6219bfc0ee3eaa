import type { HostDisk } from "../host.ts";

const RAID_DRIVER = /^(megaraid|hpsa|smartpqi|cciss|aacraid|arcmsr|3w-|hptiop)/;
// These controllers also pass disks through, which then keep their maker's name. A SATA disk's is always "ATA".
const DISK_MAKER = /^(ata|nvme|seagate|hgst|hitachi|wdc?|toshiba|kioxia|samsung|micron|sandisk)$/i;

// Volumes behind other drivers: HBAs with RAID firmware, and boot mirrors that pose as one SATA or NVMe disk.
const VOLUME_NAMES = [
  /logical (volume|drive)/i,
  /(\b|_|mega|serve)raid/i,
  /\bperc\b|\bmr9\d{3}/i,
  /^(dell|lsi|avago|broadcom|brcm)\w* virtual disk/i,
  /dell ?boss|ns204i|thinksystem.*\bvd\b|m\.2.*mirror|marvell.*\bvd\b|supermicro vd|smc vd/i,
];

/** Whether a controller makes this disk out of others, which no command to it is known to reach. */
export function isRaidVolume({ driver = "", vendor, model }: HostDisk): boolean {
  if (VOLUME_NAMES.some((name) => name.test(`${vendor} ${model}`))) return true;
  return RAID_DRIVER.test(driver) && !DISK_MAKER.test(vendor);
}
