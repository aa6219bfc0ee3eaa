import type { Credentials } from "./attestation/credentials.ts";
import type { Host, HostDisk } from "./host.ts";
import type { KernelArgs } from "./kernel-args.ts";
import type { Links } from "./links/links.ts";
import type { Session } from "./session.ts";
import type { Timing } from "./timing.ts";

/** What the parts of a running agent share. */
export interface Agent {
  host: Host;
  args: KernelArgs;
  session: Session;
  links: Links;
  credentials: Credentials;
  /** Those that the last Prove order named. */
  verifiers: string[];
  timing: Timing;
  /** The interface that the machine booted from, or empty. */
  bootMac: string;
  log: (message: string) => void;
  /** Stops everything, then restarts the machine. */
  reboot: (reason: string) => void;
  /** Stops everything, then starts the kernel that has been loaded. */
  startKernel: () => void;
  /** The install that this agent has completed. */
  written?: { install: string; disk: HostDisk; warning: string };
}
