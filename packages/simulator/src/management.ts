import { join } from "node:path";
import { reservePort } from "@ingot/local-cluster";
import {
  type Chassis,
  type SimulatedBmc,
  type SimulatedManagementApi,
  type SimulatedRedfish,
  startManagementApi,
  startRedfishBmc,
  startSimulatedBmc,
} from "./bmc/index.ts";
import { LOOPBACK } from "./link.ts";
import type { MachineOptions } from "./options.ts";
import type { SavedState } from "./saved-state.ts";
import { messageOf } from "./waiting.ts";

export interface Management {
  bmc?: SimulatedBmc;
  redfish?: SimulatedRedfish;
  managementApi?: SimulatedManagementApi;
}

/** Starts whatever manages the machine's power, at the address of its last run, because its Server still names that. */
export async function startManagement(
  { dir, address = LOOPBACK, bmc = "ipmi", bmcPort, bmcOptions, redfishOptions }: MachineOptions,
  chassis: Chassis,
  saved: SavedState,
): Promise<Management> {
  if (bmc === "none") return {};
  // Not one of the kernel's choosing, which any outgoing socket might hold at the next run.
  const port = saved.current.bmcPort ?? bmcPort ?? (await reservePort());
  const host = saved.current.bmcPort === undefined ? address : (saved.current.bmcHost ?? LOOPBACK);
  saved.update({ bmcPort: port, bmcHost: host });
  const file = (name: string): string | undefined => (dir === undefined ? undefined : join(dir, name));
  try {
    if (bmc === "http") return { managementApi: await startManagementApi({ chassis, host, port }) };
    if (bmc === "redfish") {
      const identityFile = file("bmc-identity.json");
      return { redfish: await startRedfishBmc({ ...redfishOptions, chassis, host, port, identityFile }) };
    }
    return {
      bmc: await startSimulatedBmc({ ...bmcOptions, chassis, host, port, usersFile: file("bmc-users.json") }),
    };
  } catch (cause) {
    throw new Error(
      `Cannot start the BMC of the machine in ${dir ?? "memory"} on port ${port} of ${host}: ${messageOf(cause)}. ` +
        "Check that the machine is not already open elsewhere.",
      { cause },
    );
  }
}
