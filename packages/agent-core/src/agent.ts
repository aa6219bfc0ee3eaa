import type { Host } from "./host.ts";
import type { Links } from "./links/links.ts";
import type { Session } from "./session.ts";
import type { Timing } from "./timing.ts";

/** What the parts of a running agent share. */
export interface Agent {
  host: Host;
  session: Session;
  links: Links;
  timing: Timing;
  /** The interface that the machine booted from, or empty. */
  bootMac: string;
  log: (message: string) => void;
  /** Stops everything, then restarts the machine. */
  reboot: (reason: string) => void;
}
