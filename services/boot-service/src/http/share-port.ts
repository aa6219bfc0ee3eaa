import type { Server } from "node:http";
import type { Http2Server } from "node:http2";
import type { Socket } from "node:net";

/** How HTTP/2 begins when the client does not negotiate, as gRPC clients do not. */
const preface = Buffer.from("PRI * HTTP/2.0");

/**
 * Gives `http2` the connections of `http1` that speak its protocol. `http1` stays the listener, so its limits and its
 * drain cover both. Only a connection's first bytes are looked at; after that its server reads the socket itself.
 */
export function sharePort(http1: Server, http2: Http2Server, firstBytesMs = 10_000): void {
  const http1Listeners = http1.listeners("connection") as ((socket: Socket) => void)[];
  http2.on("session", (session) => http1.emit("session", session));

  http1.removeAllListeners("connection").on("connection", (socket: Socket) => {
    const drop = (): void => void socket.destroy();
    const deadline = setTimeout(drop, firstBytesMs);
    let seen: Buffer | undefined;

    function look(chunk: Buffer): void {
      seen = seen ? Buffer.concat([seen, chunk]) : chunk;
      const length = Math.min(seen.length, preface.length);
      const isHttp2 = preface.compare(seen, 0, length, 0, length) === 0;
      if (isHttp2 && length < preface.length) return;

      clearTimeout(deadline);
      socket.off("data", look).off("end", drop).off("error", drop).pause().unshift(seen);
      if (isHttp2) {
        // An HTTP/2 session learns that its client has gone only when the socket closes.
        socket.allowHalfOpen = false;
        http2.emit("connection", socket);
      } else {
        for (const listener of http1Listeners) listener.call(http1, socket);
        socket.resume();
      }
    }

    socket.on("data", look).on("end", drop).on("error", drop);
    socket.once("close", () => clearTimeout(deadline));
  });
}
