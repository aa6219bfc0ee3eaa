import type { Server } from "@ingot/api";
import { codeOf } from "./code.ts";
import { recordsOf } from "./records.ts";

/**
 * What an operator must quote to ask for a wipe. It changes with every wipe order and every hand-out, and differs in
 * a copy, so a request that has found its way into Git or a backup does nothing when it comes round again.
 */
export function wipeCodeOf(server: Server): string {
  const { wipe, clean, holder } = recordsOf(server);
  const latest = wipe?.id ?? clean?.order ?? holder?.allocation ?? "";
  return codeOf("w", `${server.metadata.uid}/${latest}`);
}
