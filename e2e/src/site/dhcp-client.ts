import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { on, once } from "node:events";
import { addressBytes, decodeDhcp, type DhcpMessage, dhcpMessage, DhcpOption, encodeDhcp } from "@ingot/dhcp";
import { MessageType, messageTypeOf } from "@ingot/dhcp";
import { randomMac } from "./agent-client.ts";

const HOST = "127.0.0.1";
const RESEND_MS = 500;
const LINK_SELECTION = 5;
const RELAY_SOURCE_PORT = 19;

type Options = [code: number, value: Buffer][];

/** One interface of a machine, behind a relay on the network that has the address `link`. It makes messages. */
export class DhcpClient {
  readonly mac: string;
  readonly #link: string;

  constructor(link: string, mac = randomMac()) {
    [this.#link, this.mac] = [link, mac];
  }

  discover(options: Options = []): DhcpMessage {
    return this.#relayed(MessageType.discover, options);
  }

  select(address: string, server = HOST): DhcpMessage {
    return this.#relayed(MessageType.request, [wish(address), [DhcpOption.serverIdentifier, addressBytes(server)]]);
  }

  reboot(address: string): DhcpMessage {
    return this.#relayed(MessageType.request, [wish(address)]);
  }

  decline(address: string): DhcpMessage {
    return this.#relayed(MessageType.decline, [wish(address)]);
  }

  renew(ciaddr: string): DhcpMessage {
    return this.#message(MessageType.request, [], { ciaddr });
  }

  release(ciaddr: string): DhcpMessage {
    return this.#message(MessageType.release, [], { ciaddr });
  }

  /** Starts over until it has an address. Every one of the ports hears each message. */
  async lease(ports: number[], options: Options = []): Promise<string> {
    for (;;) {
      const { yiaddr } = await askDhcp(ports, this.discover(options));
      if (messageTypeOf(await askDhcp(ports, this.select(yiaddr))) === MessageType.ack) return yiaddr;
    }
  }

  #relayed(type: number, options: Options): DhcpMessage {
    const relayAgent = Buffer.of(LINK_SELECTION, 4, ...addressBytes(this.#link), RELAY_SOURCE_PORT, 0);
    return this.#message(type, [...options, [DhcpOption.relayAgent, relayAgent]], { giaddr: HOST });
  }

  #message(type: number, more: Options, fields: Partial<DhcpMessage>): DhcpMessage {
    const options = new Map([[DhcpOption.messageType, Buffer.of(type)], ...more]);
    return dhcpMessage({ xid: randomInt(2 ** 32), chaddr: this.mac, options, ...fields });
  }
}

function wish(address: string): Options[number] {
  return [DhcpOption.requestedAddress, addressBytes(address)];
}

/** Sends a message to these ports of 127.0.0.1 until one of them answers, as a DHCP client does. */
export async function askDhcp(ports: number[], message: DhcpMessage): Promise<DhcpMessage> {
  await using socket = createSocket("udp4");
  await once(socket.bind(0, HOST), "listening");
  const send = (): void => ports.forEach((port) => socket.send(encodeDhcp(message), port, HOST));
  const timer = setInterval(send, RESEND_MS);
  try {
    send();
    for await (const [datagram] of on(socket, "message", { signal: AbortSignal.timeout(60_000) })) {
      // The port may have been another client's, whose second answer is late.
      const reply = decodeDhcp(datagram as Buffer);
      if (reply.xid === message.xid) return reply;
    }
    throw new Error("The socket closed.");
  } finally {
    clearInterval(timer);
  }
}

/** Sends messages once, and waits for no answer. */
export async function tellDhcp(ports: number[], ...messages: DhcpMessage[]): Promise<void> {
  await using socket = createSocket("udp4");
  await once(socket.bind(0, HOST), "listening");
  for (const message of messages) {
    for (const port of ports) await new Promise((sent) => socket.send(encodeDhcp(message), port, HOST, sent));
  }
}
