/** The option codes that leases and network boot use (RFC 2132, 3004, 3046 and 4578). */
export const DhcpOption = {
  pad: 0,
  netmask: 1,
  router: 3,
  nameServers: 6,
  hostname: 12,
  domain: 15,
  mtu: 26,
  timeServers: 42,
  vendorSpecific: 43,
  requestedAddress: 50,
  leaseTime: 51,
  overload: 52,
  messageType: 53,
  serverIdentifier: 54,
  message: 56,
  maxMessageSize: 57,
  renewalTime: 58,
  rebindingTime: 59,
  vendorClass: 60,
  clientIdentifier: 61,
  tftpServerName: 66,
  bootFileName: 67,
  userClass: 77,
  relayAgent: 82,
  clientArchitecture: 93,
  clientNetworkInterface: 94,
  clientUuid: 97,
  ipxeFeatures: 175,
  end: 255,
} as const;

/** The values of option 53. */
export const MessageType = {
  discover: 1,
  offer: 2,
  request: 3,
  decline: 4,
  ack: 5,
  nak: 6,
  release: 7,
  inform: 8,
} as const;

export const NO_ADDRESS = "0.0.0.0";
export const BROADCAST_ADDRESS = "255.255.255.255";

/** A DHCP message, with RFC 2131's field names. Addresses are dotted quads. */
export interface DhcpMessage {
  op: "request" | "reply";
  htype: number;
  hops: number;
  xid: number;
  secs: number;
  flags: number;
  ciaddr: string;
  yiaddr: string;
  siaddr: string;
  giaddr: string;
  /** Lower-case hex pairs joined by colons; empty on links that send none. */
  chaddr: string;
  sname: string;
  file: string;
  /** Whole values, in wire order. Splitting, overloading and padding are the codec's business. */
  options: Map<number, Buffer>;
}

/** A request from an Ethernet client with every field empty, except those given. */
export function dhcpMessage(fields: Partial<DhcpMessage>): DhcpMessage {
  return {
    op: "request",
    htype: 1,
    hops: 0,
    xid: 0,
    secs: 0,
    flags: 0,
    ciaddr: NO_ADDRESS,
    yiaddr: NO_ADDRESS,
    siaddr: NO_ADDRESS,
    giaddr: NO_ADDRESS,
    chaddr: "",
    sname: "",
    file: "",
    options: new Map(),
    ...fields,
  };
}

export function messageTypeOf(message: DhcpMessage): number | undefined {
  return message.options.get(DhcpOption.messageType)?.[0];
}

/** Reads an option as text. Some senders count a closing NUL in its length and some do not. */
export function textOption(message: DhcpMessage, code: number): string | undefined {
  const value = message.options.get(code);
  return value && cString(value);
}

/** Reads the value of an option or sub-option that holds one address. */
export function addressIn(value: Buffer | undefined): string | undefined {
  return value?.length === 4 ? value.join(".") : undefined;
}

/** An option to send. One without a value is left out. */
export type ReplyOption = [code: number, value: Buffer | undefined];

const MAX_ECHOED_BYTES = 255;

export function echoOf(request: DhcpMessage, code: number): ReplyOption {
  const value = request.options.get(code);
  return [code, value && value.length <= MAX_ECHOED_BYTES ? value : undefined];
}

type ReplyFields = Partial<Pick<DhcpMessage, "flags" | "ciaddr" | "yiaddr" | "siaddr" | "file">>;

/** A reply that keeps what the client and its relay match it by. */
export function replyTo(request: DhcpMessage, fields: ReplyFields, options: ReplyOption[]): DhcpMessage {
  const { htype, xid, giaddr, chaddr } = request;
  const present = new Map<number, Buffer>();
  // RFC 3046 wants the relay's option last.
  for (const [code, value] of [...options, echoOf(request, DhcpOption.relayAgent)]) if (value) present.set(code, value);
  const { flags = request.flags, ciaddr = NO_ADDRESS, yiaddr = NO_ADDRESS, siaddr = NO_ADDRESS, file = "" } = fields;
  return {
    op: "reply",
    htype,
    hops: 0,
    xid,
    secs: 0,
    flags,
    ciaddr,
    yiaddr,
    siaddr,
    giaddr,
    chaddr,
    sname: "",
    file,
    options: present,
  };
}

export function cString(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return bytes.toString("latin1", 0, end === -1 ? bytes.length : end);
}

/** Finds one code-length-value entry inside an option such as 43 or 82. */
export function subOption(container: Buffer | undefined, code: number): Buffer | undefined {
  if (!container) return undefined;
  for (let at = 0; at + 1 < container.length && container[at] !== DhcpOption.end;) {
    if (container[at] === DhcpOption.pad) {
      at++;
      continue;
    }
    const end = at + 2 + container.readUInt8(at + 1);
    if (end > container.length) return undefined;
    if (container[at] === code) return container.subarray(at + 2, end);
    at = end;
  }
  return undefined;
}
