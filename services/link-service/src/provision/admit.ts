import { Code, ConnectError } from "@connectrpc/connect";
import { isJoinToken } from "@ingot/fleet";
import { allocationOf, isTokenless, recordsOf, uuidKey, uuidKeyOf, type Machine } from "@ingot/lifecycle";
import { isLive, type Bound } from "../nodes.ts";

export interface Applicant {
  uuid: string;
  /** Empty if it showed none. */
  token: string;
  /** Whether several Servers have its UUID. */
  ambiguous: boolean;
}

export interface Policy {
  joinKey: string;
  /** A UUID is enough for every allocation, as in Sidero. */
  open: boolean;
}

/** A system that moved here with its disks still has the token of the Server that it was installed on. */
function showsJoinToken({ server, binding }: Bound, token: string, joinKey: string): boolean {
  const names = [server.metadata.name, recordsOf(server).holder?.replaces];
  return names.some((name) => name !== undefined && isJoinToken(token, joinKey, name, allocationOf(binding)));
}

/** The machine, if the applicant may set its tunnel key. Otherwise the refusal. */
export function admit(machine: Machine | undefined, applicant: Applicant, policy: Policy): Bound | ConnectError {
  const { uuid, token, ambiguous } = applicant;
  const isIts = isLive(machine) && uuidKey(uuid) === uuidKeyOf(machine.server);
  if (isIts && showsJoinToken(machine, token, policy.joinKey)) return machine;

  if (ambiguous) {
    return new ConnectError(
      "Several Servers have this UUID, so only a join token can tell which is meant. Give each machine its own UUID.",
      Code.FailedPrecondition,
    );
  }
  if (!isIts || !uuidKey(uuid)) return new ConnectError("No allocated Server has this UUID.", Code.NotFound);
  // Sidero ignored tokens, so a machine that it installed may show one that means nothing here.
  if (policy.open || isTokenless(machine)) return machine;
  if (token) {
    return new ConnectError(
      "This join token is not that of the Server's allocation. If the allocation is the same, " +
        "Secret default/siderolink has been replaced: restore it.",
      Code.PermissionDenied,
    );
  }
  return new ConnectError(
    "A UUID is not enough: use the SideroLink URL that Ingot gave the machine, with its join token. " +
      'For a machine that Sidero installed, run "ingot migrate sidero" or set link-service\'s --provision-auth=none.',
    Code.Unauthenticated,
  );
}
