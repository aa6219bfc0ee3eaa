import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { addressBytes, decodeDhcp, DhcpOption, MessageType } from "@ingot/dhcp";
import { encodeUuid } from "@ingot/smbios";
import { type BootContext, bootMacOf, type Endpoint } from "../boot-context.ts";
import { asReadBy, asSentBy } from "./dhcp-quirks.ts";

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 4000;
const ARCHITECTURES = { bios: 0, uefi: 7, "uefi-http": 16 };
const UNDI_2_1 = [1, 2, 1];
const NO_ADDRESS = "0.0.0.0";
const GIADDR_AT = 24;
const LINK_SELECTION = 5;
const RELAY_SOURCE_PORT = 19;

interface DhcpQuery {
  type: number;
  xid: number;
  mac: string;
  ciaddr: string;
  vendorClass: string;
  /** Every other option. */
  options: [code: number, value: number[]][];
}

interface DhcpAnswer {
  type: number | undefined;
  xid: number;
  vendorClass: string;
  file: string;
}

/** A proxy's answer has no address. */
type LeaseAnswer = DhcpAnswer & { address: string | undefined; serverId: Buffer | undefined };

/** Firmware differs in whose code reads and writes its packets. `decode` may throw. */
export interface DhcpCodec {
  encode(query: DhcpQuery): Buffer;
  decode(datagram: Buffer): DhcpAnswer;
}

/** Asks DHCP what to boot, and takes a lease if one is offered. Traffic comes from this host's address all the same. */
export async function askBootFile(context: BootContext, codec: DhcpCodec, asker: "rom" | "ipxe"): Promise<string> {
  const { firmware, smbios } = context.hardware;
  const isHttp = firmware === "uefi-http" && asker === "rom";
  const architecture = firmware === "uefi-http" && !isHttp ? ARCHITECTURES.uefi : ARCHITECTURES[firmware];
  const client = isHttp ? "HTTPClient" : "PXEClient";
  const discover: DhcpQuery = {
    type: MessageType.discover,
    xid: randomInt(2 ** 32),
    mac: bootMacOf(context),
    ciaddr: NO_ADDRESS,
    vendorClass: `${client}:Arch:${String(architecture).padStart(5, "0")}:UNDI:002001`,
    options: [
      [DhcpOption.clientArchitecture, [0, architecture]],
      [DhcpOption.clientNetworkInterface, UNDI_2_1],
      [DhcpOption.clientUuid, [0, ...encodeUuid(smbios.system.uuid, smbios.version)]],
    ],
  };
  if (asker === "ipxe") discover.options.push([DhcpOption.userClass, [...Buffer.from("iPXE")]]);

  const { dhcpQuirks, ignoresProxyOffers } = context.quirks;
  const isPxe = ({ vendorClass }: DhcpAnswer): boolean => vendorClass.startsWith(client);
  const ask = (server: Endpoint, query: DhcpQuery, accepts: (answer: LeaseAnswer) => boolean): Promise<LeaseAnswer> => {
    const sent = asSentBy(dhcpQuirks, encode(context, codec, query));
    return exchange(context, server, sent, (datagram) => {
      const { yiaddr, options } = decodeDhcp(datagram);
      const address = yiaddr === NO_ADDRESS ? undefined : yiaddr;
      const answer = {
        ...codec.decode(datagram),
        ...asReadBy(dhcpQuirks, sent, datagram),
        address,
        serverId: options.get(DhcpOption.serverIdentifier),
      };
      return answer.xid === query.xid && accepts(answer) ? answer : undefined;
    });
  };

  const heedsProxy = !(ignoresProxyOffers && asker === "rom");
  const offer = await ask(context.network.dhcp, discover, (answer) => {
    if (answer.type !== MessageType.offer) return false;
    return answer.address ? !isHttp || isPxe(answer) : heedsProxy && isPxe(answer);
  });
  if (offer.address) {
    const options: DhcpQuery["options"] = [
      ...discover.options,
      [DhcpOption.requestedAddress, [...addressBytes(offer.address)]],
      [DhcpOption.serverIdentifier, [...(offer.serverId ?? [])]],
    ];
    const select = { ...discover, type: MessageType.request, options };
    const ack = await ask(context.network.dhcp, select, ({ type }) => type !== MessageType.offer);
    if (ack.type !== MessageType.ack) throw new Error(`The DHCP server refused ${offer.address}`);
    context.say(`Leased ${offer.address}`);
    return fileOf(ack);
  }
  // HTTP boot knows nothing of port 4011, and iPXE spares itself the trip if the offer names a file.
  const request = { ...discover, type: MessageType.request, ciaddr: context.link.address };
  const settled = isHttp || (asker === "ipxe" && offer.file !== "");
  if (settled) return fileOf(offer);
  return fileOf(await ask(context.network.pxe, request, (answer) => answer.type === MessageType.ack && isPxe(answer)));
}

function fileOf({ file }: DhcpAnswer): string {
  if (file === "") throw new Error("The DHCP answer names no boot file");
  return file;
}

/** With `relayedFrom`, a broadcast arrives as a relay at the machine's address would pass it on. */
function encode({ quirks, link }: BootContext, codec: DhcpCodec, query: DhcpQuery): Buffer {
  if (!quirks.relayedFrom || query.ciaddr !== NO_ADDRESS) return codec.encode(query);
  const relayAgent = [LINK_SELECTION, 4, ...addressBytes(quirks.relayedFrom), RELAY_SOURCE_PORT, 0];
  const datagram = codec.encode({ ...query, options: [...query.options, [DhcpOption.relayAgent, relayAgent]] });
  addressBytes(link.address).copy(datagram, GIADDR_AT);
  return datagram;
}

/** Repeats a datagram until one comes back that `accept` makes something of. */
async function exchange<T>(
  { link, quirks, timing, signal }: BootContext,
  { host, port }: Endpoint,
  datagram: Buffer,
  accept: (datagram: Buffer) => T | undefined,
): Promise<T> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const abort = (): void => reject(signal.reason);
  const deadline = setTimeout(() => reject(new Error(`No DHCP answer from ${host}:${port}`)), timing.dhcpMs);
  let retry: NodeJS.Timeout | undefined;
  const send = (waitMs: number): void => {
    socket.send(datagram, port, host);
    retry = setTimeout(send, waitMs, Math.min(2 * waitMs, MAX_RETRY_MS));
  };
  const socket = createSocket("udp4", (reply, from) => {
    if (quirks.dhcpQuirks.includes("wantsAskedAddress") && from.address !== host) return;
    try {
      const answer = accept(reply);
      if (answer !== undefined) resolve(answer);
    } catch {
      // Firmware ignores what it cannot parse.
    }
  });
  socket.on("error", reject).bind(0, link.address, () => send(FIRST_RETRY_MS));
  signal.addEventListener("abort", abort);
  try {
    return await promise;
  } finally {
    signal.removeEventListener("abort", abort);
    clearTimeout(deadline);
    clearTimeout(retry);
    socket.close();
  }
}
