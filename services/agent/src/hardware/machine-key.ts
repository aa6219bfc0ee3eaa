import type { HostDisk } from "@ingot/agent-core";
import type { Files } from "@ingot/disk-image";
import { browse } from "./volumes.ts";

const readKey = (files: Files): Promise<string | undefined> => files.text("/ingot-machine-key.pem");

async function keyOn(disk: HostDisk): Promise<string | undefined> {
  let key = await browse(disk.deviceName, readKey);
  for (const volume of key === undefined ? ((await disk.volumes?.()) ?? []) : []) key ??= await volume.browse(readKey);
  return key;
}

/** USB disks are the ones that wipes leave alone. */
export async function findMachineKey(disks: HostDisk[]): Promise<string | undefined> {
  let key: string | undefined;
  // A BMC's empty virtual drive is on USB too, and cannot be opened.
  for (const disk of disks.filter(({ usb }) => usb)) key ??= await keyOn(disk).catch(() => undefined);
  return key;
}
