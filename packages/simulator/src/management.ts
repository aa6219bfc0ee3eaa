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
import type { MachineOptions } from "./options.ts";
import type { SavedState } from "./saved-state.ts";
import { messageOf } from "./waiting.ts";

export interface Management {
  bmc?: SimulatedBmc;
  redfish?: SimulatedRedfish;
  managementApi?: SimulatedManagementApi;
}

/** Starts whatever manages the machine's power, on the port of its last run, because its Server still names that. */
export async function startManagement(
  { dir, address: host, bmc = "ipmi", bmcOptions, redfishOptions }: MachineOptions,
  chassis: Chassis,
  saved: SavedState,
): Promise<Management> {
  if (bmc === "none") return {};
  // Not one of the kernel's choosing, which any outgoing socket might hold at the next run.
  const port = saved.current.bmcPort ?? (await reservePort());
  saved.update({ bmcPort: port });
  try {
    if (bmc === "http") return { managementApi: await startManagementApi({ chassis, host, port }) };
    if (bmc === "redfish") {
      const identityFile = join(dir, "bmc-identity.json");
      return { redfish: await startRedfishBmc({ ...redfishOptions, chassis, host, port, identityFile }) };
    }
    return {
      bmc: await startSimulatedBmc({ ...bmcOptions, chassis, host, port, usersFile: join(dir, "bmc-users.json") }),
    };
  } catch (cause) {
    throw new Error(
      `Cannot start the BMC of the machine in ${dir} on port ${port}: ${messageOf(cause)}. ` +
        "Check that the machine is not already open elsewhere.",
      { cause },
    );
  }
}
