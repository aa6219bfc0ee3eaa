import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { DhcpOption, MessageType } from "@ingot/dhcp";
import { encodeUuid } from "@ingot/smbios";
import { type BootContext, bootMacOf, type Endpoint } from "../boot-context.ts";

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 4000;
const ARCHITECTURES = { bios: 0, uefi: 7, "uefi-http": 16 };
const UNDI_2_1 = [1, 2, 1];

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

/** Firmware differs in whose code reads and writes its packets. `decode` may throw. */
export interface DhcpCodec {
  encode(query: DhcpQuery): Buffer;
  decode(datagram: Buffer): DhcpAnswer;
}

/** Asks the proxy DHCP server what to boot. The machine's own address needs no lease: it is this host's. */
export async function askBootFile(context: BootContext, codec: DhcpCodec, asker: "rom" | "ipxe"): Promise<string> {
  const { firmware, smbios } = context.hardware;
  const isHttp = firmware === "uefi-http" && asker === "rom";
  const architecture = firmware === "uefi-http" && !isHttp ? ARCHITECTURES.uefi : ARCHITECTURES[firmware];
  const client = isHttp ? "HTTPClient" : "PXEClient";
  const discover: DhcpQuery = {
    type: MessageType.discover,
    xid: randomInt(2 ** 32),
    mac: bootMacOf(context),
    ciaddr: "0.0.0.0",
    vendorClass: `${client}:Arch:${String(architecture).padStart(5, "0")}:UNDI:002001`,
    options: [
      [DhcpOption.clientArchitecture, [0, architecture]],
      [DhcpOption.clientNetworkInterface, UNDI_2_1],
      [DhcpOption.clientUuid, [0, ...encodeUuid(smbios.system.uuid, smbios.version)]],
    ],
  };
  if (asker === "ipxe") discover.options.push([DhcpOption.userClass, [...Buffer.from("iPXE")]]);

  const ask = (server: Endpoint, query: DhcpQuery, wanted: number): Promise<DhcpAnswer> =>
    exchange(context, server, codec.encode(query), (datagram) => {
      const answer = codec.decode(datagram);
      return answer.xid === query.xid && answer.type === wanted && answer.vendorClass.startsWith(client)
        ? answer
        : undefined;
    });

  const offer = await ask(context.network.dhcp, discover, MessageType.offer);
  // HTTP boot knows nothing of port 4011, and iPXE spares itself the trip if the offer names a file.
  const request = { ...discover, type: MessageType.request, ciaddr: context.link.address };
  const settled = isHttp || (asker === "ipxe" && offer.file !== "");
  const { file } = settled ? offer : await ask(context.network.pxe, request, MessageType.ack);
  if (file === "") throw new Error("The DHCP answer names no boot file");
  return file;
}

/** Repeats a datagram until one comes back that `accept` makes something of. */
async function exchange<T>(
  { link, timing, signal }: BootContext,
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
  const socket = createSocket("udp4", (reply) => {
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
