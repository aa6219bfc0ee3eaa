import type { Chassis } from "./chassis.ts";

/** A chassis with nothing in it, which notes what it is told: "on", "off", "pxe" and "disk". */
export function emptyChassis(on = false): Chassis & { log: string[] } {
  const log: string[] = [];
  return {
    log,
    isOn: () => on,
    setPower(to) {
      on = to;
      log.push(to ? "on" : "off");
    },
    setBootDevice: (device) => void log.push(device),
  };
}
