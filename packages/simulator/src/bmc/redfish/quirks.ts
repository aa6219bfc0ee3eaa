import type { BmcQuirks } from "../quirks.ts";

type Shared = Pick<
  BmcQuirks,
  "dead" | "sessionSlots" | "sessionTimeoutMs" | "lockAfterBadLogins" | "ignorePowerCommands" | "powerChangeMs"
>;

/** Ways in which real Redfish services differ and fail. Each can be changed while the BMC runs. */
export interface RedfishQuirks extends Shared {
  /** False: only Basic authentication. */
  hasSessions: boolean;
  /** Turns `dead` on when a request arrives while another is being answered. */
  hangsOnOverlap: boolean;
  /** Every answer waits this long. */
  replyDelayMs: number;
  /** Systems that are listed before the machine's own. A "twin" is another node with the same UUID. */
  otherSystems: ("baseboard" | "node" | "twin")[];
  /** How the System spells the machine's UUID. */
  uuid: "same" | "swapped" | "none";
  resetTypes: string[];
  resetTypesIn: "action" | "actionInfo" | "nowhere";
  /** What a PATCH must carry as If-Match. "weak" hands out weak ETags and takes only their strong form. */
  etags: "optional" | "required" | "weak" | "starOnly";
  /** Counts down: this many more times, a resource changes between the read and the PATCH. */
  staleEtags: number;
  /** The boot override can be written only in the System's settings resource. */
  bootInSettings: boolean;
  refusesBootMode: boolean;
  /** Counts down: this many more boot overrides are accepted and forgotten. */
  ignoreBootCommands: number;
  /** The boot target that means the virtual drive. */
  cdTarget: "Cd" | "UsbCd";
  /** Writes become tasks, which end this way at the second look. */
  tasks: "none" | "succeed" | "fail" | "hang";
  mediaUnder: "system" | "manager" | "nowhere";
  /** "patch" has no actions. "actionWithProtocol" wants TransferProtocolType; otherwise any extra is refused. */
  mediaBy: "action" | "actionWithProtocol" | "patch";
  /** Without a licence, virtual media is forbidden. */
  mediaLicensed: boolean;
  /** Counts down: this many more images are accepted and not inserted. */
  ignoreInserts: number;
  locatorOn: "system" | "chassis" | "nowhere";
  locatorProperty: "LocationIndicatorActive" | "IndicatorLED";
  /** The most members on one page of a collection. */
  pageSize: number;
  /** False: no lists of processors, memory and drives, only summaries. */
  listsParts: boolean;
  /** Which of the machine's NICs the BMC knows of. */
  listsNic: (index: number) => boolean;
  /** The System's interfaces include the BMC's own port, and the USB link to it. */
  listsBmcNics: boolean;
}

export function defaultRedfishQuirks(): RedfishQuirks {
  return {
    dead: false,
    sessionSlots: 8,
    sessionTimeoutMs: 30 * 60_000,
    lockAfterBadLogins: Infinity,
    ignorePowerCommands: 0,
    powerChangeMs: 0,
    hasSessions: true,
    hangsOnOverlap: false,
    replyDelayMs: 0,
    otherSystems: [],
    uuid: "same",
    resetTypes: ["On", "ForceOff", "GracefulShutdown", "ForceRestart"],
    resetTypesIn: "action",
    etags: "optional",
    staleEtags: 0,
    bootInSettings: false,
    refusesBootMode: false,
    ignoreBootCommands: 0,
    cdTarget: "Cd",
    tasks: "none",
    mediaUnder: "system",
    mediaBy: "action",
    mediaLicensed: true,
    ignoreInserts: 0,
    locatorOn: "system",
    locatorProperty: "LocationIndicatorActive",
    pageSize: Infinity,
    listsParts: true,
    listsNic: () => true,
    listsBmcNics: false,
  };
}
