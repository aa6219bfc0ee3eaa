import { decodeUuid } from "@ingot/smbios";
import { emptyInventory, known, type BmcInventory } from "../inventory.ts";
import { commands, completion } from "./commands.ts";
import { readProduct } from "./fru.ts";
import { call, dataOf, send, type IpmiTransport } from "./transport.ts";

/** Small enough for every BMC's buffers. */
const fruChunk = 16;
const absent: number[] = [completion.invalidCommand, completion.notPresent];

export async function readFirmwareVersion(transport: IpmiTransport): Promise<string> {
  const device = await call(transport, commands.getDeviceId, [], 4);
  // The minor revision is two decimal digits, one in each half of its byte.
  return `${device.readUInt8(2) & 0x7f}.${device.toString("hex", 3, 4)}`;
}

/** IPMI knows the machine's UUID and nameplate, and nothing of its parts. */
export async function inspect(transport: IpmiTransport): Promise<BmcInventory> {
  const bmc = await readFirmwareVersion(transport);
  const guid = await send(transport, commands.getSystemGuid, []);
  const uuid = absent.includes(guid.completionCode) ? undefined : uuidOf(dataOf(commands.getSystemGuid, guid, 16));
  const system = await readProduct((offset, length) => readFru(transport, offset, length));
  return { ...emptyInventory(), ...known({ uuid }), system, firmware: { bmc } };
}

/**
 * The specification sends all sixteen bytes backwards, but most BMCs send them as SMBIOS holds them.
 * So it is believed only if nothing but its order gives a UUID with a known variant and version.
 */
function uuidOf(guid: Buffer): string {
  const bytes = guid.subarray(0, 16);
  const asWritten = { major: 2, minor: 5 };
  const asSmbios = decodeUuid(bytes, { major: 3, minor: 0 });
  const backwards = decodeUuid(bytes.toReversed(), asWritten);
  const isRegular = (uuid: string): boolean => /^.{14}[1-5].{4}[89ab]/.test(uuid);
  return isRegular(backwards) && ![asSmbios, decodeUuid(bytes, asWritten)].some(isRegular) ? backwards : asSmbios;
}

async function readFru(transport: IpmiTransport, offset: number, length: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for (let at = offset; at < offset + length; at += fruChunk) {
    const count = Math.min(fruChunk, offset + length - at);
    const { completionCode, data } = await send(transport, commands.readFruData, [0, at & 0xff, at >> 8, count]);
    if (completionCode !== completion.ok || data.length !== count + 1) break;
    chunks.push(data.subarray(1));
  }
  return Buffer.concat(chunks);
}
