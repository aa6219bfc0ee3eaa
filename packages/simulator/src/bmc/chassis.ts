/** What a BMC is wired to. `setPower` is called only for a change. */
export interface Chassis {
  isOn(): boolean;
  setPower(on: boolean): void;
  /** For the next boot only. */
  setBootDevice(device: "pxe" | "disk"): void;
}

export type PowerAction = "on" | "off" | "cycle";

export function applyPower(chassis: Chassis, action: PowerAction): void {
  if (action !== "on" && chassis.isOn()) chassis.setPower(false);
  if (action !== "off" && !chassis.isOn()) chassis.setPower(true);
}
