import type { Moment, Visit } from "./decide.ts";
import type { Fault } from "./fault.ts";

/** When a BMC's login was read from its Secret, and for which version of the Server's spec. */
export interface LoginRead extends Moment {
  generation: number | undefined;
}

export interface Need {
  visit: Visit["kind"];
  isFailing: boolean;
  generation: number | undefined;
}

const minute = 60_000;

/** Whether a visit may do without reading the Secret. Otherwise every poll of an idle fleet would cost an API request. */
export function isRecentEnough(read: LoginRead, { visit, isFailing, generation }: Need, now: number): boolean {
  if (read.generation !== generation) return false;
  const ageMs = now - read.now;
  if (isFailing) return ageMs < 5 * minute;
  // The dice keep the logins that a replica read at its start from growing old together.
  return ageMs < (visit === "request" ? minute : 60 * minute * (1 + read.random));
}

/** Whether the next visit reads the Secret. Dead BMCs are spared that, since a whole hall of them can fail at once. */
export function doubtsLogin(reason: Fault["reason"]): boolean {
  return reason !== "Unreachable" && reason !== "Busy";
}

export function refusesLogin(reason: Fault["reason"]): boolean {
  return ["CredentialsRejected", "InsufficientPrivilege", "CertificateRejected"].includes(reason);
}
