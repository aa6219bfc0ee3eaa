// Written from RFC 2131 and 4578 without Ingot's codec, so that a fault in that cannot pass its own check.
import { SERVER_ADDRESS } from "../../measure/cable.ts";

export const XID = 4;
const YIADDR = 16;
const SIADDR = 20;
const CHADDR = 28;
const COOKIE = 236;
const OPTIONS = 240;
const MAGIC = 0x63825363;
const [PAD, TYPE, SERVER_ID, VENDOR_CLASS, UUID, END] = [0, 53, 54, 60, 97, 255];
/** The UUID is the last option of a discover: its type, 16 bytes, and then the end mark. */
const UUID_BYTES = 17;

const option = (code: number, value: Iterable<number>): number[] => [code, [...value].length, ...value];
const server = Buffer.from(SERVER_ADDRESS.split(".").map(Number));

/** What x64 UEFI firmware broadcasts. */
export function discoverOf(uuid: string, mac: string): Buffer {
  const header = Buffer.alloc(OPTIONS);
  header.set([1, 1, 6]);
  header.writeUInt16BE(0x8000, 10);
  header.write(mac.replaceAll(":", ""), CHADDR, "hex");
  header.writeUInt32BE(MAGIC, COOKIE);
  // Firmware sends the first three fields with their lowest byte first.
  const fields = uuid.split("-").map((field) => [...Buffer.from(field, "hex")]);
  const wanted = [1, 2, 3, 4, 5, 6, 12, 13, 15, 17, 18, 22, 23, 28, 40, 41, 42, 43, 50, 51, 54, 58, 59, 60, 66, 67, 97];
  return Buffer.from([
    ...header,
    ...option(TYPE, [1]),
    ...option(57, [5, 192]),
    ...option(55, wanted),
    ...option(94, [1, 3, 16]),
    ...option(93, [0, 7]),
    ...option(VENDOR_CLASS, Buffer.from("PXEClient:Arch:00007:UNDI:003016")),
    ...option(UUID, [0, ...fields.flatMap((field, index) => (index < 3 ? field.toReversed() : field))]),
    END,
  ]);
}

const [offerType, pxeClient] = [Buffer.of(2), Buffer.from("PXEClient")];

function has(bytes: Buffer, at: number, expected: Buffer, from = 0, length = expected.length): boolean {
  for (let index = 0; index < length; index++) if (bytes[at + index] !== expected[from + index]) return false;
  return true;
}

function hasOption(reply: Buffer, code: number, expected: Buffer, from = 0, length = expected.length): boolean {
  for (
    let at = OPTIONS;
    at < reply.length && reply[at] !== END;
    at += reply[at] === PAD ? 1 : 2 + (reply[at + 1] ?? 0)
  ) {
    if (reply[at] === code) return reply[at + 1] === length && has(reply, at + 2, expected, from, length);
  }
  return false;
}

/** Whether the firmware that sent `discover` would take `reply` as a proxy's offer, and boot from the server. */
export function isOfferFor(discover: Buffer, reply: Buffer): boolean {
  return (
    reply.length > OPTIONS &&
    reply[0] === 2 &&
    reply.readUInt32BE(COOKIE) === MAGIC &&
    reply.readUInt32BE(YIADDR) === 0 &&
    has(reply, SIADDR, server) &&
    has(reply, CHADDR, discover, CHADDR, 6) &&
    hasOption(reply, TYPE, offerType) &&
    hasOption(reply, SERVER_ID, server) &&
    hasOption(reply, VENDOR_CLASS, pxeClient) &&
    hasOption(reply, UUID, discover, discover.length - 1 - UUID_BYTES, UUID_BYTES)
  );
}
