import type { Server } from "@ingot/api";

/** Changes whenever the Server is pointed at another BMC, or replaced by a namesake. */
export function targetOf({ metadata, spec }: Server): string {
  return JSON.stringify([metadata.uid, spec.bmc ?? spec.managementApi]);
}
