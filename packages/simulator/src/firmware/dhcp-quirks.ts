import { decodeDhcp, DhcpOption } from "@ingot/dhcp";

const SNAME = { start: 44, end: 108 };
const FILE = { start: 108, end: 236 };
const OPTIONS_AT = 240;
const FILE_HOLDS_OPTIONS = 1;

/** How firmware in the field writes and reads DHCP. */
export type DhcpQuirk =
  /** Text options count a closing NUL. */
  | "nulEndsText"
  | "padsOptions"
  /** Each option is sent in two parts (RFC 3396). */
  | "splitsOptions"
  /** The architecture is sent in the header's file field (option 52). */
  | "overloadsFile"
  | "sendsNoUuid"
  /** The user class is a counted list (RFC 3004). */
  | "countsUserClass"
  /** It discards a reply that lacks option 54, or the echo of its option 97. */
  | "wantsEchoes"
  /** It discards a reply from any address but the one that it asked. */
  | "wantsAskedAddress"
  /** It takes the file and the server from the header, and discards a reply that has none there. */
  | "readsHeaderOnly"
  /** It reads option 67 up to the next NUL, whatever length that has. */
  | "readsFileAsCString";

/** Writes a request's options again, as this firmware would. */
export function asSentBy(quirks: readonly DhcpQuirk[], datagram: Buffer): Buffer {
  if (quirks.length === 0) return datagram;
  const has = (quirk: DhcpQuirk): boolean => quirks.includes(quirk);
  const header = Buffer.from(datagram.subarray(0, OPTIONS_AT)).fill(0, SNAME.start, FILE.end);
  const options: number[] = has("overloadsFile") ? [DhcpOption.overload, 1, FILE_HOLDS_OPTIONS] : [];
  for (const [code, sent] of decodeDhcp(datagram).options) {
    if (code === DhcpOption.clientUuid && has("sendsNoUuid")) continue;
    const value = [...sent];
    if (has("nulEndsText") && (code === DhcpOption.vendorClass || code === DhcpOption.userClass)) value.push(0);
    if (has("countsUserClass") && code === DhcpOption.userClass) value.unshift(value.length);
    const parts = has("splitsOptions") && value.length > 1 ? [value.slice(0, 1), value.slice(1)] : [value];
    const bytes = parts.flatMap((part) => [
      ...(has("padsOptions") ? [DhcpOption.pad] : []),
      code,
      part.length,
      ...part,
    ]);
    if (has("overloadsFile") && code === DhcpOption.clientArchitecture)
      header.set([...bytes, DhcpOption.end], FILE.start);
    else options.push(...bytes);
  }
  return Buffer.concat([header, Buffer.from([...options, DhcpOption.end])]);
}

/** What this firmware makes of a reply: the file, if it reads that in its own way. Throws if it discards the reply. */
export function asReadBy(quirks: readonly DhcpQuirk[], request: Buffer, reply: Buffer): { file?: string } {
  const { options, siaddr, file } = decodeDhcp(reply);
  const uuid = decodeDhcp(request).options.get(DhcpOption.clientUuid);
  const isEchoed = !uuid || options.get(DhcpOption.clientUuid)?.equals(uuid);
  if (quirks.includes("wantsEchoes") && !(isEchoed && options.has(DhcpOption.serverIdentifier))) {
    throw new Error("The reply lacks an option");
  }
  if (quirks.includes("readsHeaderOnly")) return { file: siaddr === "0.0.0.0" ? "" : file };
  const name = options.get(DhcpOption.bootFileName);
  if (!name || !quirks.includes("readsFileAsCString")) return {};
  const start = reply.indexOf(name, OPTIONS_AT);
  return { file: reply.toString("latin1", start).split("\0")[0] };
}
