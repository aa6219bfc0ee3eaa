import { createHash } from "node:crypto";
import type { Server } from "@ingot/api";

const uuidPattern = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Lower case, or undefined if the text is no UUID. */
export function parseUuid(text: string): string | undefined {
  const uuid = text.toLowerCase();
  return uuidPattern.test(uuid) ? uuid : undefined;
}

/** Lower case with colons, or undefined if the text is no MAC that one interface could own. */
export function parseMac(text: string): string | undefined {
  const mac = text.toLowerCase().replaceAll("-", ":");
  const wellFormed = /^[0-9a-f]{2}(:[0-9a-f]{2}){5}$/.test(mac);
  return wellFormed && mac !== "00:00:00:00:00:00" && mac !== "ff:ff:ff:ff:ff:ff" ? mac : undefined;
}

/** Where in the text each digit of the first three fields comes from, and the dashes between them. */
const swappedPlaces = [6, 7, 4, 5, 2, 3, 0, 1, 8, 11, 12, 9, 10, 13, 16, 17, 14, 15];

export function swapByteOrder(uuid: string): string {
  return String.fromCharCode(...swappedPlaces.map((place) => uuid.charCodeAt(place))) + uuid.slice(18);
}

const placeholders = new Set(
  [
    "00000000-0000-0000-0000-000000000000",
    "ffffffff-ffff-ffff-ffff-ffffffffffff",
    "03000200-0400-0500-0006-000700080009",
  ].flatMap((uuid) => [uuid, swapByteOrder(uuid)]),
);

/**
 * One spelling for a UUID, whichever case and byte order it came in: firmware, iPXE and Linux disagree on both.
 * Empty for a missing one, and for the placeholders that vendors leave in whole production runs.
 */
export function uuidKey(text: string): string {
  const uuid = parseUuid(text);
  if (!uuid || placeholders.has(uuid)) return "";
  const swapped = swapByteOrder(uuid);
  return swapped < uuid ? swapped : uuid;
}

/** What a machine says about itself. */
export interface Identity {
  uuid: string;
  /** As `parseMac` returns them. */
  macs: readonly string[];
}

export function macsOf(server: Server): string[] {
  return (server.spec.hardware?.network?.interfaces ?? []).flatMap(({ mac }) => parseMac(mac ?? "") ?? []);
}

/** A Server that someone wrote by hand may have only its name to go by. A derived name is no UUID of the machine's. */
export function uuidKeyOf(server: Server): string {
  return uuidKey(parseUuid(server.spec.hardware?.system?.uuid ?? "") ?? server.metadata.name);
}

/** Nobody has said what the machine's UUID is, nor that it has none: an agent stores zeros for that. */
function awaitsUuid({ metadata, spec }: Server): boolean {
  return !spec.hardware?.system?.uuid && !parseUuid(metadata.name);
}

/** Index Servers by `identityKeysOf`, and a lookup of these finds every Server that the machine could be. */
export function identityKeys({ uuid, macs }: Identity): string[] {
  const key = uuidKey(uuid);
  return key ? [key, ...macs] : [...macs];
}

export function identityKeysOf(server: Server): string[] {
  const key = uuidKeyOf(server);
  return key ? [key] : macsOf(server);
}

export type Match =
  /** `proven` is false when the machine gave only a UUID, though the Server lists MACs. That earns no config token. */
  | { kind: "known"; server: Server; proven: boolean }
  /** `twins` have its UUID but none of its MACs. */
  | { kind: "new"; twins: Server[] }
  | { kind: "ambiguous"; servers: Server[] };

const identities = new WeakMap<Server, Identity>();

/** With the UUID as its key. Every DHCP message and boot request needs it, so it is worked out once. */
function identityOf(server: Server): Identity {
  let identity = identities.get(server);
  if (!identity) identities.set(server, (identity = { uuid: uuidKeyOf(server), macs: macsOf(server) }));
  return identity;
}

/**
 * Finds a machine among Servers: by UUID plus any known MAC, or by UUID alone while a Server lists none.
 * Failing those, by MAC alone while a Server's UUID is not known.
 */
export function matchMachine(identity: Identity, candidates: readonly Server[]): Match {
  const key = uuidKey(identity.uuid);
  const sameUuid = candidates.filter((server) => identityOf(server).uuid === key);
  const twins = key ? sameUuid : [];

  const sharesMac = (server: Server): boolean => identityOf(server).macs.some((mac) => identity.macs.includes(mac));
  const sharingMac = sameUuid.filter(sharesMac);
  const byUuidAlone =
    identity.macs.length === 0 ? twins : twins.filter((server) => identityOf(server).macs.length === 0);
  const byUuid = sharingMac.length > 0 ? sharingMac : byUuidAlone;
  const [server, ...others] =
    byUuid.length > 0 ? byUuid : candidates.filter((each) => awaitsUuid(each) && sharesMac(each));

  if (!server) return { kind: "new", twins };
  if (others.length > 0) return { kind: "ambiguous", servers: [server, ...others] };
  return { kind: "known", server, proven: identity.macs.length > 0 || identityOf(server).macs.length === 0 };
}

/** The names for a new Server, best first: its UUID, then one derived with its lowest MAC. */
export function namesFor(identity: Identity): string[] {
  const key = uuidKey(identity.uuid);
  const digest = createHash("sha256")
    .update(`${key}/${identity.macs.toSorted()[0] ?? ""}`)
    .digest("hex");
  // Shaped as a version 8 UUID, because tools built for Sidero expect a UUID here.
  const derived = digest.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
  return key ? [identity.uuid.toLowerCase(), derived] : [derived];
}
