import type { BmcInventory } from "./inventory.ts";

export type Power = "on" | "off";

/** Only Redfish says that the power is on its way. */
export type PowerReading = Power | "changing";

/** Which firmware a one-time network boot asks for. */
export type PxeMode = "bios" | "uefi";

/**
 * One machine's BMC. Calls run one at a time, in order, and fail with a `BmcError`, whose reason is `Unsupported` for
 * what this driver or this BMC cannot do.
 *
 * There is no "cycle": a cycle that is sent twice reboots the machine twice, while on and off can be repeated freely.
 */
export interface Bmc extends AsyncDisposable {
  power(): Promise<PowerReading>;
  /** Resolves once the BMC accepts. The chassis may follow later, or never: read the power back. */
  setPower(to: Power): Promise<void>;
  /** Makes the next boot, and only that one, a network boot. */
  bootFromNetworkOnce(mode: PxeMode): Promise<void>;
  /** Asks the operating system to shut down, which it may ignore. Resolves once the BMC accepts, or if the power is off. */
  shutDown(): Promise<void>;
  /** Switches the LED that shows which machine of a rack this is. */
  setLocator(on: boolean): Promise<void>;
  /** Changes nothing. */
  inspect(): Promise<BmcInventory>;
  /** Puts the ISO at `url` in the virtual CD drive, unless it is there, and makes the next boot one from that drive. */
  bootFromMediaOnce(url: string): Promise<void>;
  /** Empties the drive that `bootFromMediaOnce` uses. With `prefix`, only of an image whose URL starts with that. */
  ejectMedia(prefix?: string): Promise<void>;
  /** Says that no call will follow soon, so that a driver can give back now what it would hold for a few seconds. */
  hangUp?: (() => void) | undefined;
}
