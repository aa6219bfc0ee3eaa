import type { Server, Socket } from "node:net";
import { peerOf, Places } from "@ingot/endpoint";

/** A new connection has this long to make a request, before one from another address can take its place. */
const graceMs = 2000;

export interface Connection {
  socket: Socket;
  since: number;
  /** Whether a whole request has come and is being answered. Whoever speaks the protocol sets it. */
  isServed: () => boolean;
}

type Ends = Pick<Socket, "localAddress" | "remoteAddress" | "remotePort">;

const keyOf = ({ localAddress = "", remoteAddress = "", remotePort = 0 }: Ends): string =>
  `${localAddress} ${remoteAddress} ${remotePort}`;

/**
 * Holds a server to a number of connections. When all places are taken, a connection that asks for nothing gives way,
 * or else one of the address that has the most. Failing that, the new one is closed. Either way the server emits "drop".
 */
export class Connections {
  readonly #places = new Places<Connection>();
  /** TLS and HTTP/2 hand out other objects than the socket that was accepted. */
  readonly #byEnds = new Map<string, Connection>();

  constructor(server: Server, capacity: number) {
    // Where bytes are only passed on, an answer is the one sign that they were a request.
    const speaksHttp = "setTimeout" in server;
    // First, because HTTP/2 announces its session from its own listener.
    server.prependListener("connection", (socket: Socket) => {
      const address = peerOf(socket);
      if (this.#places.size >= capacity) {
        const loser = this.#loserTo(address);
        server.emit("drop");
        if (!loser) {
          // The listeners that follow expect an open socket.
          process.nextTick(() => socket.destroy());
          return;
        }
        this.#places.delete(loser);
        loser.socket.destroy();
      }
      // A machine that is powered off mid-request never closes its connection.
      socket.setKeepAlive(true, 30_000);
      const key = keyOf(socket);
      const connection = { socket, since: performance.now(), isServed: () => !speaksHttp && socket.bytesWritten > 0 };
      this.#places.add(connection, address);
      this.#byEnds.set(key, connection);
      socket.once("close", () => {
        this.#places.delete(connection);
        if (this.#byEnds.get(key) === connection) this.#byEnds.delete(key);
      });
    });
  }

  of(ends: Ends): Connection | undefined {
    return this.#byEnds.get(keyOf(ends));
  }

  destroy(): void {
    for (const { socket } of this.#places.holders()) socket.destroy();
  }

  #loserTo(newcomer: string): Connection | undefined {
    const now = performance.now();
    const ofFullest = this.#places.yieldsTo(newcomer);
    // A crowd at one address connects at once, and must not displace its own while another address holds more.
    const isSpare = ({ since, isServed }: Connection, address: string): boolean =>
      ((address === newcomer && !ofFullest) || now - since > graceMs) && !isServed();
    return this.#places.find(isSpare) ?? ofFullest;
  }
}
