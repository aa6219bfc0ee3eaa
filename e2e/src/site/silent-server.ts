import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { reservePort } from "@ingot/local-cluster";

interface SilentServer extends AsyncDisposable {
  address: string;
  connections: () => number;
  /** Whether any client has given up. */
  hasLostOne: () => boolean;
}

/** Takes connections and never answers, as a host behind a broken link seems to. */
export async function startSilentServer(): Promise<SilentServer> {
  const sockets: Socket[] = [];
  const port = await reservePort();
  const server = createServer((socket) => sockets.push(socket.on("error", () => undefined).resume()));
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${port}`,
    connections: () => sockets.length,
    hasLostOne: () => sockets.some(({ readableEnded, destroyed }) => readableEnded || destroyed),
    [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      return server[Symbol.asyncDispose]();
    },
  };
}
