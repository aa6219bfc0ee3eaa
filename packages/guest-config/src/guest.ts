import type { Link } from "./links.ts";

/** A system at its first boot. */
export interface Guest {
  /** Changes with every install, so that cloud-init sets the system up anew. */
  instanceId: string;
  hostname: string;
  providerId: string;
  sshAuthorizedKeys: readonly string[];
  links: Link[];
  ntp: readonly string[];
  /** The claim's own config, if it has one. */
  userData: Uint8Array | undefined;
  /** A POST to it marks the machine installed. */
  installedUrl: string;
  /** The system makes that POST by itself. An installer must not, since its own boot is not the end of the install. */
  reportsIn: boolean;
  /** The agent adds a kubelet's keys and config to the config partition, and the system is to install them. */
  isNode?: boolean | undefined;
}

/** For a report that finds Ingot away: five minutes of tries, three seconds apart. */
export const reportTries = 100;
