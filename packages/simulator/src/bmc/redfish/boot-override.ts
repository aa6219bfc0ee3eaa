import type { BootDevice } from "../chassis.ts";
import { fault, type Answer, type Change, type Json, type Wiring } from "./tree.ts";

export interface BootOverride {
  show(): Json;
  change(boot: Json): Change | Answer;
}

export function bootOverride({ chassis, quirks }: Wiring): BootOverride {
  let target = "None";
  let mode: unknown;
  // "Cd" is always offered, and means an empty bay where the virtual drive has another name.
  const devices = (): Record<string, BootDevice> => ({ Pxe: "pxe", Hdd: "disk", Cd: "disk", [quirks.cdTarget]: "cd" });

  return {
    show: () => ({
      BootSourceOverrideEnabled: target === "None" ? "Disabled" : "Once",
      BootSourceOverrideTarget: target,
      "BootSourceOverrideTarget@Redfish.AllowableValues": Object.keys(devices()),
      BootSourceOverrideMode: mode ?? (chassis.describe().bootMode === "bios" ? "Legacy" : "UEFI"),
    }),
    change({ BootSourceOverrideEnabled: enabled, BootSourceOverrideTarget: wanted, BootSourceOverrideMode: newMode }) {
      const device = Object.entries(devices()).find(([name]) => name === wanted)?.[1];
      if (enabled !== "Once" || !device) return fault(400, "PropertyValueNotInList", enabled, wanted);
      if (newMode !== undefined && quirks.refusesBootMode) return fault(400, "PropertyNotWritable", newMode);
      return {
        name: `boot ${device}`,
        run() {
          if (quirks.ignoreBootCommands > 0) {
            quirks.ignoreBootCommands--;
            target = "None";
            return;
          }
          [target, mode] = [String(wanted), newMode ?? mode];
          chassis.setBootDevice(device);
        },
      };
    },
  };
}
