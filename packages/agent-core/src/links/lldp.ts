import { cut, LIMITS } from "../text.ts";

// IEEE 802.1AB. Anybody on the segment can send these frames, so nothing in one is believed further than its length.
const ETHERTYPE = 0x88cc;
const HEADER_BYTES = 14;
const TLV = { end: 0, chassisId: 1, portId: 2, ttl: 3, portDescription: 4, systemName: 5, capabilities: 7, org: 127 };
/** The subtypes that hold a MAC and a network address. The others hold text. */
const CHASSIS_SUBTYPES = { mac: 4, address: 5 };
const PORT_SUBTYPES = { mac: 3, address: 4 };
const IPV4_FAMILY = 1;
const BRIDGE_OR_ROUTER = 0x04 | 0x10;
/** IEEE 802.1's OUI, and its subtype for the port's VLAN. */
const PORT_VLAN = Buffer.of(0x00, 0x80, 0xc2, 0x01);
const MAX_VLAN = 4094;

export interface Neighbor {
  chassisId: string;
  systemName: string;
  portId: string;
  portDescription: string;
  /** 0 if it names none. */
  vlan: number;
}

export interface Advertisement {
  sourceMac: string;
  neighbor: Neighbor;
  /** 0 says that the sender is shutting down. */
  ttlSeconds: number;
  /** False if it says that it is something else, such as a server or a telephone. */
  isSwitch: boolean;
}

const hex = (bytes: Buffer): string => bytes.toString("hex").replace(/(..)(?!$)/g, "$1:");
const text = (bytes: Buffer | undefined): string => cut(bytes?.toString() ?? "", LIMITS.fact).trim();

function identifier(value: Buffer, subtypes: typeof PORT_SUBTYPES): string {
  const [subtype, id] = [value[0], value.subarray(1)];
  if (subtype === subtypes.address && id[0] === IPV4_FAMILY && id.length === 5) return id.subarray(1).join(".");
  // Some switches end their text with a NUL, and some put bytes where text belongs.
  const isText = subtype !== subtypes.mac && subtype !== subtypes.address && /^[!-~][ -~]*\0*$/.test(id.toString());
  return isText ? text(id) : hex(id).slice(0, LIMITS.fact);
}

/** Undefined if one runs past the end of the frame. */
function readTlvs(frame: Buffer): { type: number; value: Buffer }[] | undefined {
  const tlvs = [];
  for (let offset = HEADER_BYTES; offset + 2 <= frame.length;) {
    const header = frame.readUInt16BE(offset);
    const [type, end] = [header >> 9, offset + 2 + (header & 0x1ff)];
    if (type === TLV.end) break;
    if (end > frame.length) return undefined;
    tlvs.push({ type, value: frame.subarray(offset + 2, end) });
    offset = end;
  }
  return tlvs;
}

/** Reads an Ethernet frame. Undefined if it is not well-formed LLDP. */
export function parseLldp(bytes: Uint8Array): Advertisement | undefined {
  const frame = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (frame.length < HEADER_BYTES || frame.readUInt16BE(12) !== ETHERTYPE) return undefined;
  const [chassis, port, ttl, ...rest] = readTlvs(frame) ?? [];
  if (chassis?.type !== TLV.chassisId || port?.type !== TLV.portId || ttl?.type !== TLV.ttl) return undefined;
  if ([chassis, port, ttl].some(({ value }) => value.length < 2)) return undefined;

  const find = (wanted: number, fits: (value: Buffer) => boolean = () => true): Buffer | undefined =>
    rest.find(({ type, value }) => type === wanted && fits(value))?.value;
  const enabled = find(TLV.capabilities, ({ length }) => length === 4)?.readUInt16BE(2);
  const vlan = find(TLV.org, (value) => value.length === 6 && value.indexOf(PORT_VLAN) === 0)?.readUInt16BE(4) ?? 0;
  return {
    sourceMac: hex(frame.subarray(6, 12)),
    neighbor: {
      chassisId: identifier(chassis.value, CHASSIS_SUBTYPES),
      systemName: text(find(TLV.systemName)),
      portId: identifier(port.value, PORT_SUBTYPES),
      portDescription: text(find(TLV.portDescription)),
      vlan: vlan <= MAX_VLAN ? vlan : 0,
    },
    ttlSeconds: ttl.value.readUInt16BE(),
    isSwitch: enabled === undefined || (enabled & BRIDGE_OR_ROUTER) !== 0,
  };
}
