export type MachineState = "off" | "booting" | "agent" | "installing" | "running";

export interface PowerEvent {
  /** A "cycle" comes from outside, and a "reboot" from what runs on the machine. */
  action: "on" | "off" | "cycle" | "reboot";
  /** "bmc" covers the HTTP management API. "resume" reopens a machine that was on. "shutdown" is a graceful one. */
  by: "button" | "bmc" | "agent" | "installer" | "ipxe" | "resume" | "shutdown";
  at: Date;
}

export interface Download {
  url: string;
  sizeBytes: number;
  sha512: string;
}

export interface BootEvent {
  what: "agent" | "installer" | "disk";
  /** Empty for a disk. */
  commandLine: string;
  kernel?: Download;
  initrds: Download[];
  at: Date;
}

/** What a machine has done since it was opened, oldest first. Each list keeps its last 1,000 entries. */
export interface Records {
  readonly powerLog: PowerEvent[];
  readonly bootLog: BootEvent[];
  /** Why each network boot that failed did. */
  readonly bootFailures: string[];
  /** Every config that the installer fetched. */
  readonly configs: string[];
  /** What firmware, iPXE, the agent and the installer said. */
  readonly consoleLog: string[];
}

const MAX_ENTRIES = 1000;

const followers = new WeakMap<unknown[], (entry: never) => void>();

/** Calls back with each new entry of one of a machine's lists, before the machine goes on. A list has one follower. */
export function follow<T>(list: T[], follower: (entry: T) => void): void {
  followers.set(list, follower);
}

export function record<T>(list: T[], entry: T): void {
  if (list.push(entry) > MAX_ENTRIES) list.shift();
  followers.get(list)?.(entry as never);
}
