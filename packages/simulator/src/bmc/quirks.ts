import type { CipherSuiteId } from "@ingot/bmc";

/** Ways in which real BMCs differ and fail. Each can be changed while the BMC runs. */
export interface BmcQuirks {
  cipherSuites: CipherSuiteId[];
  lanChannel: number;
  /** False while the BMC waits for a lease: it reports 0.0.0.0. */
  hasAddress: boolean;
  /** False: the optional port parameter is not supported. */
  reportsPort: boolean;
  sessionSlots: number;
  sessionTimeoutMs: number;
  /** An account locks after this many bad logins in a row, until its password is set again. */
  lockAfterBadLogins: number;
  /** Answers nothing on the LAN. */
  dead: boolean;
  /** Counts down: this many more power commands are accepted and not carried out. */
  ignorePowerCommands: number;
  /** Answers power commands with "busy", and does not carry them out. */
  failsPowerCommands: boolean;
  /** What it says when asked for the power. */
  reportsPower: "truth" | "on" | "off";
  /** How long the chassis takes to follow a power command. */
  powerChangeMs: number;
  /** Refuses to power on a machine that is on, or off one that is off. */
  refusesRedundantPower: boolean;
  /** "timed" lights the locator only for a number of seconds. */
  identify: "forced" | "timed" | "none";
  /** How the system GUID is sent: as SMBIOS holds it, as it is written, or backwards as the specification says. */
  guidOrder: "smbios" | "written" | "ipmi" | "none";
  hasFru: boolean;
  sol: "enabled" | "disabled" | "none";
  /** The most characters that it takes from one packet of the serial console. With 0 it refuses them. */
  solAccepts: number;
  /** False: a session is not told that its serial console was deactivated. */
  announcesSolEnd: boolean;
  solRetransmitMs: number;
  /** Asked for each datagram. `command` is its name in the command log, if it carries one, or "serial". */
  dropPacket: (packet: { direction: "request" | "reply"; command?: string }) => boolean;
}

export function defaultQuirks(): BmcQuirks {
  return {
    cipherSuites: [17, 3],
    lanChannel: 1,
    hasAddress: true,
    reportsPort: true,
    sessionSlots: 8,
    sessionTimeoutMs: 60_000,
    lockAfterBadLogins: Infinity,
    dead: false,
    ignorePowerCommands: 0,
    failsPowerCommands: false,
    reportsPower: "truth",
    powerChangeMs: 0,
    refusesRedundantPower: false,
    identify: "forced",
    guidOrder: "smbios",
    hasFru: true,
    sol: "enabled",
    solAccepts: Infinity,
    announcesSolEnd: true,
    solRetransmitMs: 500,
    dropPacket: () => false,
  };
}
