import type { KeyObject } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { CALLBACK_BYTES, signWith } from "@ingot/pki/proof";

/** Answers agent-api's callback about one request. What it signs is longer than a digest, so it passes for no request. */
export async function answerCallbacks(
  key: KeyObject,
  digest: Uint8Array,
  host?: string,
): Promise<Disposable & { port: number }> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on("error", () => undefined).on("close", () => sockets.delete(socket)));
    socket.on("readable", () => {
      const question = socket.writable && (socket.read(CALLBACK_BYTES) as Buffer | null);
      if (question && question.length === CALLBACK_BYTES) socket.end(signWith(key, digest, question));
    });
  });
  server.maxConnections = 64;
  await once(server.listen({ host, port: 0 }), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
