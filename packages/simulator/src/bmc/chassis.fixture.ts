import type { BmcInventory } from "@ingot/bmc";
import type { Chassis } from "./chassis.ts";

export const nameplate = {
  uuid: "4c4c4544-0035-3410-8050-0123456789ab",
  system: { manufacturer: "Ingot", productName: "Empty Chassis", serialNumber: "EC-0001" },
  processors: [{ manufacturer: "Ingot", productName: "Abacus", speed: 2400, coreCount: 8, threadCount: 16 }],
  memorySize: 49_152,
  memoryModules: ["A", "B", "C"].map((serialNumber) => ({ serialNumber, type: "DDR5", size: 16_384, speed: 4800 })),
  disks: [
    { serialNumber: "D1", productName: "Quick", type: "NVMe", size: 2 ** 40 },
    { serialNumber: "D2", productName: "Roomy", type: "HDD", size: 2 ** 43 },
  ],
  interfaces: [{ mac: "52:54:00:ab:cd:01" }, { mac: "52:54:00:ab:cd:02" }],
  firmware: { bios: "2.1", bmc: "1.00" },
  bootMode: "uefi",
} satisfies BmcInventory;

/**
 * A chassis in which nothing runs, which notes what it is told, such as "on", "pxe", "shutdown", "break" or "insert URL".
 * Its serial port has a loopback plug.
 */
export function emptyChassis(on = false): Chassis & { log: string[] } {
  const log: string[] = [];
  let echo: ((bytes: Buffer) => void) | undefined;
  return {
    log,
    isOn: () => on,
    setPower(to) {
      on = to;
      log.push(to ? "on" : "off");
    },
    setBootDevice: (device) => void log.push(device),
    shutDown: () => void log.push("shutdown"),
    setLocator: (lit) => void log.push(lit ? "lit" : "dark"),
    setMedia: (url) => void log.push(url === undefined ? "eject" : `insert ${url}`),
    describe: () => nameplate,
    serial: {
      listen(listener) {
        echo = listener;
        return { [Symbol.dispose]: () => (echo = undefined) };
      },
      type: (bytes) => echo?.(bytes),
      sendBreak: () => void log.push("break"),
    },
  };
}
