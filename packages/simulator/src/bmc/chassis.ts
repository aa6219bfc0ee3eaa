import type { BmcInventory } from "@ingot/bmc";

export type BootDevice = "pxe" | "disk" | "cd";

/** The machine's end of the serial line. */
export interface SerialPort {
  /** Calls back with what the machine prints, until the result is disposed of. It has one listener at most. */
  listen(listener: (bytes: Buffer) => void): Disposable;
  type(bytes: Buffer): void;
  sendBreak(): void;
}

/** What a BMC is wired to. `setPower` is called only for a change. */
export interface Chassis {
  isOn(): boolean;
  setPower(on: boolean): void;
  /** For the next boot only. */
  setBootDevice(device: BootDevice): void;
  /** Presses the power button of a machine that is on. What follows is up to the software that runs. */
  shutDown(): void;
  setLocator(on: boolean): void;
  /** The URL of the image in the virtual CD drive. */
  setMedia(url: string | undefined): void;
  /** What the BMC has learnt from the machine's firmware. */
  describe(): BmcInventory;
  serial: SerialPort;
}

export type PowerAction = "on" | "off" | "cycle" | "shutdown";

export function applyPower(chassis: Chassis, action: PowerAction): void {
  if (action === "shutdown") {
    if (chassis.isOn()) chassis.shutDown();
    return;
  }
  if (action !== "on" && chassis.isOn()) chassis.setPower(false);
  if (action !== "off" && !chassis.isOn()) chassis.setPower(true);
}
