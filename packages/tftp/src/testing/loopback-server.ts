import { createSocket, type RemoteInfo } from "node:dgram";
import { once } from "node:events";
import type { Content } from "../content.ts";
import { TftpServer } from "../server.ts";

export interface LoopbackServer {
  port: number;
  outcomes: string[];
  close(): void;
}

/** `copies` says how many times each datagram, in either direction, is delivered. */
export async function startLoopbackServer(
  files: Record<string, Buffer | (() => Promise<Content>)>,
  copies: () => number = () => 1,
): Promise<LoopbackServer> {
  const socket = createSocket("udp4");
  const outcomes: string[] = [];
  const deliver = (action: () => void): void => {
    for (let left = copies(); left > 0; left--) action();
  };
  const server = new TftpServer<RemoteInfo>({
    open(name) {
      const file = files[name];
      return typeof file === "function" ? file() : file;
    },
    send: (packet, to) => deliver(() => socket.send(packet, to.port, to.address)),
    onEnd: (outcome) => outcomes.push(outcome),
  });
  socket.on("message", (data, from) => deliver(() => server.receive(data, from)));
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return {
    port: socket.address().port,
    outcomes,
    close() {
      server.close();
      socket.close();
    },
  };
}
