export type Power = "on" | "off";

/** Which firmware a one-time network boot asks for. */
export type PxeMode = "bios" | "uefi";

/**
 * One machine's power switch. Calls run one at a time, in order, and fail with a `BmcError`.
 *
 * There is no "cycle": a cycle that is sent twice reboots the machine twice, while on and off can be repeated freely.
 */
export interface Bmc extends AsyncDisposable {
  power(): Promise<Power>;
  /** Resolves once the BMC accepts. The chassis may follow later, or never: read the power back. */
  setPower(to: Power): Promise<void>;
  /** Makes the next boot, and only that one, a network boot. */
  bootFromNetworkOnce(mode: PxeMode): Promise<void>;
}
