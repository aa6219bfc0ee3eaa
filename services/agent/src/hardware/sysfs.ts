import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";

// These calls are synchronous: sysfs is in memory, and the thread pool may be full of slow disk writes.

/** Empty if the device lacks the attribute. Drivers say so with several error codes. */
export function binaryAttribute(...path: string[]): Buffer {
  try {
    return readFileSync(join(...path));
  } catch {
    return Buffer.alloc(0);
  }
}

export function attribute(...path: string[]): string {
  return binaryAttribute(...path)
    .toString()
    .trim();
}

export function has(...path: string[]): boolean {
  return existsSync(join(...path));
}

/** Sorted, and empty if the folder is missing, as it is until its driver loads. */
export function entries(...path: string[]): string[] {
  try {
    return readdirSync(join(...path)).sort();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

export function isOnUsb(sys: string, device: string): boolean {
  return has(device) && /\/usb\d+\//.test(relative(realpathSync(sys), realpathSync(device)));
}

/** Empty if none is bound. */
export function driverOf(...device: string[]): string {
  return has(...device, "driver") ? basename(realpathSync(join(...device, "driver"))) : "";
}
