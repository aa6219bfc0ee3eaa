import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Server, Socket } from "node:net";
import type { Connections } from "./connections.ts";

const maxPipelined = 16;

interface Line {
  current: ServerResponse | undefined;
  waiting: number;
}

/**
 * Has the requests of one HTTP/1 connection answered one at a time. Node starts a handler for each that it has read, so
 * one write of pipelined requests, whose answers are never taken, would open thousands of files.
 */
export function answerInTurn(server: Server, connections: Connections): void {
  const handlers = server.listeners("request") as RequestListener[];
  if (handlers.length === 0) return;
  const lines = new WeakMap<Socket, Line>();

  function lineOf(socket: Socket): Line {
    const line: Line = { current: undefined, waiting: 0 };
    lines.set(socket, line);
    const connection = connections.of(socket);
    if (connection) connection.isServed = () => line.current?.req.complete === true && !line.current.writableFinished;
    return line;
  }

  function handle(request: IncomingMessage, response: ServerResponse): void {
    for (const handler of handlers) handler.call(server, request, response);
  }

  server.removeAllListeners("request").on("request", (request: IncomingMessage, response: ServerResponse) => {
    if ("stream" in request) {
      handle(request, response);
      return;
    }
    const line = lines.get(request.socket) ?? lineOf(request.socket);
    // A response is given the socket once all those before it are sent.
    if (response.socket) {
      line.current = response;
      handle(request, response);
    } else if (++line.waiting > maxPipelined) {
      request.socket.destroy();
    } else {
      response.once("socket", () => {
        line.waiting--;
        line.current = response;
        // Node flushes the response next, and would finish it twice if it had already ended.
        process.nextTick(handle, request, response);
      });
    }
  });
}
