import type { Hardware, Server } from "@ingot/api";
import { identityKeysOf, macsOf, namesFor, uuidKey, uuidKeyOf } from "./identity.ts";
import { recordsOf } from "./records.ts";
import type { Machine } from "./situation.ts";

interface Problem {
  reason: "NoIdentity" | "IdentityTaken" | "IdentityDiffers";
  message: string;
}

/** What is to become of the hardware that a BMC told of. With neither, the Server's name is all that it needs. */
export interface InspectionVerdict {
  fill?: Hardware;
  problem?: Problem;
}

const hasIdentity = (server: Server): boolean => identityKeysOf(server).length > 0;

export function withHardware(server: Server, hardware: Hardware | undefined): Server {
  return { ...server, spec: { ...server.spec, hardware } };
}

/** The value of `spec.hardware.fromBmc` for what the Server's present BMC says. */
export function bmcAddressOf({ spec: { bmc } }: Server): string {
  return bmc?.port ? `${bmc.endpoint}, port ${bmc.port}` : (bmc?.endpoint ?? "");
}

/** Whether only its BMC can say which machine the Server is, or what is in it. */
export function awaitsHardware({ server, binding }: Machine): boolean {
  if (!hasIdentity(server)) return true;
  // A machine in use that is matched by its name alone could only lose by a list of some of its MACs.
  return server.spec.bmc !== undefined && !server.spec.hardware && !binding && !recordsOf(server).holder;
}

/** What keeps the Server from getting its hardware: the BMC's fault, or else the inspection's finding. */
export function identityFault(machine: Machine): { reason: string; message: string } | undefined {
  const { outOfBand, powerControl } = machine.server.status ?? {};
  if (!awaitsHardware(machine)) return undefined;
  return (hasIdentity(machine.server) ? undefined : powerControl?.error) ?? outOfBand?.error;
}

/**
 * Whether it is known which machine the BMC switches. If not, the machine that started would become a second Server,
 * and the one that stopped might be running for another Server's owner.
 */
export function isIdentified(machine: Machine): boolean {
  const { server } = machine;
  const isTaken = awaitsHardware(machine) && server.status?.outOfBand?.error?.reason === "IdentityTaken";
  return hasIdentity(server) && !isTaken;
}

/** Boards that share a UUID tend to share one of these too. */
const fillerSerial = /^(0*|0?1234567\d*|none|unknown|n\/a)$|o\.?e\.?m|default|specified|serial/i;

function serialOf({ spec }: Server): string | undefined {
  const serial = spec.hardware?.system?.serialNumber?.trim() ?? "";
  return fillerSerial.test(serial) ? undefined : serial;
}

/** Twins are told apart only if both list MACs, with none in common. A BMC may list other ports than an agent does. */
function mayBeOneMachine(a: Server, b: Server): boolean {
  if (a.metadata.name === b.metadata.name || uuidKeyOf(a) !== uuidKeyOf(b)) return false;
  const [ours, theirs] = [macsOf(a), macsOf(b)];
  if (ours.some((mac) => theirs.includes(mac))) return true;
  if (!uuidKeyOf(a)) return false;
  return ours.length === 0 || theirs.length === 0 || (serialOf(a) !== undefined && serialOf(a) === serialOf(b));
}

function taken(server: Server, { metadata: { name } }: Server): Problem {
  return {
    reason: "IdentityTaken",
    message:
      `The machine behind this BMC appears to be Server ${name}, so this Server gets no hardware and is not switched. ` +
      `Put spec.bmc on that Server, and delete this one: kubectl delete server ${server.metadata.name}. ` +
      "If they are two machines with one UUID, write the UUID and a MAC of each into its spec.hardware.",
  };
}

const noIdentity: Problem = {
  reason: "NoIdentity",
  message:
    "The BMC does not say which machine it is in, so Ingot would not know it when it boots, and does not switch it. " +
    "Set spec.hardware.system.uuid to the machine's SMBIOS UUID; if it has none, list a MAC in spec.hardware.network.",
};

/** `seen` is undefined if the BMC cannot be inspected. `similar` are the Servers that share an identity key with it. */
export function judgeInspection(
  server: Server,
  seen: Hardware | undefined,
  similar: readonly Server[],
): InspectionVerdict {
  const { name } = server.metadata;
  const isNamedByUuid = hasIdentity(server);
  const uuid = seen?.system?.uuid;
  // Without its UUID the MACs are no use: a machine that has one is looked up by it.
  if (!seen || uuid === undefined) return isNamedByUuid ? {} : { problem: noIdentity };
  const filled = withHardware(server, seen);
  if (!hasIdentity(filled)) return isNamedByUuid ? {} : { problem: noIdentity };

  const other = similar.find((each) => mayBeOneMachine(filled, each));
  if (other) return { problem: taken(server, other) };

  const isItsName = uuidKey(name) === uuidKey(uuid) || namesFor({ uuid, macs: macsOf(filled) }).includes(name);
  if (!isNamedByUuid || isItsName) return { fill: { ...seen, fromBmc: bmcAddressOf(server) } };
  const message =
    `A Server that is named like a UUID stands for the machine with that UUID, but this BMC reports ${uuid}. ` +
    "Correct spec.bmc, or set spec.hardware.system.uuid to the UUID that the machine boots with.";
  return { problem: { reason: "IdentityDiffers", message } };
}

const seniority = ({ metadata }: Server): string => `${metadata.creationTimestamp} ${metadata.name}`;

/**
 * Whether hardware that came from a BMC must go again: the Server names another BMC now, or a second Server has come to
 * stand for the machine. Two replicas, or a replica and an agent, can each fill one in at the same moment.
 */
export function mustDropHardware(server: Server, similar: readonly Server[]): boolean {
  const source = server.spec.hardware?.fromBmc;
  // A machine in use needs its identity to be sent to its disk, whatever has become of its BMC or claims to be it.
  if (source === undefined || recordsOf(server).holder) return false;
  if (server.spec.bmc && source !== bmcAddressOf(server)) return true;
  const outranks = (other: Server): boolean => !other.spec.hardware?.fromBmc || seniority(other) < seniority(server);
  return similar.some((other) => mayBeOneMachine(server, other) && outranks(other));
}
