import type { Server } from "@ingot/api";
import { BmcError, openSol, parseRedfishEndpoint, type SerialConsole, type SolOptions } from "@ingot/bmc";
import type { Client } from "@ingot/kube";
import { resolveAccess, type Access } from "./access.ts";
import { AccessError } from "./error.ts";

type Options = Pick<SolOptions, "takeOver" | "signal">;

/**
 * Reads the BMC's login with the rights of `kube`, and fails with an `AccessError` or a `BmcError`.
 * The reason `ConsoleInUse` means that `takeOver` would help.
 */
export async function openSerialConsole(kube: Client, server: Server, options: Options): Promise<SerialConsole> {
  const { name } = server.metadata;
  if (!server.spec.accepted) {
    throw new AccessError(
      "NotAccepted",
      `Server ${name} is not accepted, so Ingot does not log in to its BMC. Check its spec.bmc, and accept it if its disks may be wiped.`,
    );
  }
  const access = await resolveAccess(kube, server, options.signal);
  if (access.driver === "management-api") {
    throw new AccessError("NoBmc", `Server ${name} has no BMC, which a serial console needs. Set its spec.bmc.`);
  }
  if (access.driver === "redfish") return besideRedfish(access, options);
  if (access.version === "1.5") {
    throw new AccessError("UnsupportedInterface", "IPMI 1.5 has no serial console. Set spec.bmc.interface to lanplus.");
  }
  return openSol({ ...access, ...options });
}

/**
 * Redfish has no serial console of its own, and most BMCs take the same login by IPMI. That needs no certificate, because
 * the BMC must prove that it knows the password before anything derived from it is sent.
 */
async function besideRedfish(access: Access & { driver: "redfish" }, options: Options): Promise<SerialConsole> {
  const { endpoint, port, user, password, uuid } = access;
  const host = parseRedfishEndpoint(endpoint, port).origin.hostname;
  try {
    // One Redfish service may stand for several machines, and IPMI at its address for only one of them.
    return await openSol({ host, user, password, uuid, ...options });
  } catch (error) {
    if (!(error instanceof BmcError) || error.reason.startsWith("Console")) throw error;
    throw new BmcError(
      error.reason,
      `${error.message} This Server uses Redfish, but its serial console needs IPMI over LAN on the same host, for the same login and machine.`,
    );
  }
}
