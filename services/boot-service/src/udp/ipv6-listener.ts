import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import type { Peer } from "@ingot/dhcp";
import { formatHostPort, type HostPort } from "@ingot/endpoint";
import { messageOf } from "@ingot/kube";
import type { Part } from "@ingot/service";

interface Options extends HostPort {
  name: string;
  onDatagram: (data: Buffer, from: Peer) => void;
  onError: () => void;
}

/** A UDP listener for IPv6 alone. The kernel picks a reply's source address, which does not trouble WireGuard. */
export function ipv6Listener(options: Options): Part & { send(data: Buffer, to: Peer): void } {
  const { name, host, port, onDatagram, onError } = options;
  let socket: Socket | undefined;
  return {
    name,
    async start() {
      socket = createSocket({ type: "udp6", ipv6Only: true }, (data, from) => {
        onDatagram(data, { address: from.address, port: from.port, local: host });
      });
      await once(socket.bind(port, host), "listening").catch((cause: unknown) => {
        throw new Error(`Cannot listen on UDP ${formatHostPort(options)}: ${messageOf(cause)}.`, { cause });
      });
      socket.on("error", onError);
    },
    stop() {
      socket?.close();
      socket = undefined;
    },
    send: (data, to) => socket?.send(data, to.port, to.address, (error) => error && onError()),
  };
}
