import { decodeDhcp, dhcpMessage, DhcpOption, encodeDhcp, messageTypeOf, textOption } from "@ingot/dhcp";
import { fetchTftp, probeTftpSize } from "@ingot/tftp";
import type { BootContext, Endpoint } from "../boot-context.ts";
import type { DhcpCodec } from "./dhcp-client.ts";

/** Also iPXE's. Both prefer the option to the header's file name. */
export const uefiDhcp: DhcpCodec = {
  encode: ({ type, xid, mac, ciaddr, vendorClass, options }) =>
    encodeDhcp(
      dhcpMessage({
        xid,
        ciaddr,
        chaddr: mac,
        options: new Map([
          [DhcpOption.messageType, Buffer.of(type)],
          [DhcpOption.vendorClass, Buffer.from(vendorClass)],
          ...options.map(([code, value]): [number, Buffer] => [code, Buffer.from(value)]),
        ]),
      }),
    ),
  decode(datagram) {
    const message = decodeDhcp(datagram);
    return {
      type: messageTypeOf(message),
      xid: message.xid,
      vendorClass: textOption(message, DhcpOption.vendorClass) ?? "",
      file: textOption(message, DhcpOption.bootFileName) ?? message.file,
    };
  },
};

/** Asks for the size, aborts, and then downloads into a buffer of just that size, as EDK II does. */
export async function uefiTftp({ quirks, link, signal }: BootContext, server: Endpoint, file: string): Promise<Buffer> {
  const options = { blksize: quirks.tftpBlockBytes, windowsize: 4 };
  const request = { ...server, file, signal, localAddress: link.address, options };
  if (!quirks.tftpProbesSize) return fetchTftp(request);
  const size = await probeTftpSize(request);
  const bytes = await fetchTftp({ ...request, maxBytes: size });
  if (bytes.length !== size) throw new Error(`${file} has ${bytes.length} bytes, but was announced with ${size}`);
  return bytes;
}
