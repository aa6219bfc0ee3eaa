import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { decodeDhcp, type DhcpMessage, dhcpMessage, DhcpOption, encodeDhcp } from "@ingot/dhcp";

interface BootRequest extends Partial<DhcpMessage> {
  type: number;
  architecture: number;
  more?: [number, Buffer][];
}

export function bootRequest({ type, architecture, more = [], ...fields }: BootRequest): Buffer {
  const options = new Map([
    [DhcpOption.messageType, Buffer.of(type)],
    [DhcpOption.clientArchitecture, Buffer.of(0, architecture)],
    ...more,
  ]);
  return encodeDhcp(dhcpMessage({ chaddr: "52:54:00:ff:00:01", options, ...fields }));
}

export async function socketAt(address: string, port = 0): Promise<Socket> {
  const socket = createSocket("udp4");
  await once(socket.bind(port, address), "listening");
  return socket;
}

/** Sends the datagrams to a port of 127.0.0.1, and returns the first reply. */
export async function askDhcp(port: number, datagrams: Buffer[], from = "127.0.0.1"): Promise<DhcpMessage> {
  await using socket = await socketAt(from);
  for (const datagram of datagrams) socket.send(datagram, port, "127.0.0.1");
  const [reply] = (await once(socket, "message")) as [Buffer];
  return decodeDhcp(reply);
}
