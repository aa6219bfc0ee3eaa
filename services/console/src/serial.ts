import { on } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { Code, ConnectError } from "@connectrpc/connect";
import { servers } from "@ingot/api";
import { openSerialConsole, type SerialConsole } from "@ingot/bmc-access";
import { peerOf } from "@ingot/endpoint";
import { ApiError, messageOf } from "@ingot/kube";
import { printable } from "@ingot/operations/text";
import { type WebSocket, WebSocketServer } from "ws";
import { z } from "zod";
import { rightsLifeMs } from "./access/person.ts";
import type { Context } from "./context.ts";
import { toldAs } from "./errors.ts";

const helloMs = 10_000;
const helloSchema = z.object({ server: z.string().min(1).max(253), token: z.string(), takeOver: z.boolean() });

type Messages = AsyncIterable<[data: Buffer, isBinary: boolean]> & AsyncIterator<[data: Buffer, isBinary: boolean]>;

/** A WebSocket carries a proxy's cookie from any site's page, and no preflight stops it. */
function isFromOwnPage({ headers }: IncomingMessage): boolean {
  const host = URL.parse(headers.origin ?? "")?.host;
  return host !== undefined && [headers.host, headers["x-forwarded-host"]].includes(host);
}

async function helloIn(messages: Messages): Promise<z.infer<typeof helloSchema>> {
  try {
    const [data] = (await messages.next()).value as [Buffer];
    return helloSchema.parse(JSON.parse(data.toString()));
  } catch {
    throw new ConnectError("The first message must be JSON with server, token and takeOver.", Code.InvalidArgument);
  }
}

async function passKeys(messages: Messages, serial: SerialConsole): Promise<void> {
  for await (const [data, isBinary] of messages) await (isBinary ? serial.write(data) : serial.sendBreak());
}

async function passOutput(serial: SerialConsole, socket: WebSocket): Promise<void> {
  for await (const bytes of serial.output) await new Promise((sent) => socket.send(bytes, sent));
}

async function converse(
  { people, log }: Context,
  socket: WebSocket,
  request: IncomingMessage,
  signal: AbortSignal,
): Promise<void> {
  const messages = on(socket, "message", { close: ["close"], highWaterMark: 16, signal }) as Messages;
  const impatience = setTimeout(() => socket.terminate(), helloMs);
  const { server: name, token, takeOver } = await helloIn(messages).finally(() => clearTimeout(impatience));
  const person = await people.signIn(
    people.tokenIn((header) => request.headers[header]?.toString()) || token,
    peerOf(request.socket),
  );
  using _stream = people.holdStream(person);
  const check = (): Promise<void> => person.must({ verb: "create", kind: servers, subresource: "console", name });
  await check();
  const server = await person.kube.get(servers, name);
  if (!server) throw new ConnectError("There is no such Server.", Code.NotFound);

  await using serial = await openSerialConsole(person.kube, server, { takeOver, signal });
  // Kubernetes' audit log shows only that the Secret was read.
  log.info({ server: name, user: person.username, takeOver }, "Opened a serial console");
  socket.send(JSON.stringify({ state: "open" }));
  const barred = Promise.withResolvers<never>();
  using _checks = setInterval(() => {
    socket.ping();
    check().catch(barred.reject);
  }, rightsLifeMs);
  await Promise.race([passKeys(messages, serial), passOutput(serial, socket), barred.promise]);
}

/** The serial console's WebSocket. docs/console.md has its messages. */
export function serialUpgrade(context: Context): (request: IncomingMessage, stream: Duplex, head: Buffer) => void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 16 * 1024 });
  function farewell(error: unknown): { reason: string; message: string } {
    if (error instanceof ConnectError || error instanceof ApiError)
      return { reason: "", message: toldAs(error, context.log).rawMessage };
    return { reason: (error as { reason?: string }).reason ?? "", message: printable(messageOf(error)) };
  }

  return (request, stream, head) => {
    if (request.url !== "/serial" || !isFromOwnPage(request)) {
      stream
        .on("error", () => undefined)
        .end("HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n", () => stream.destroy());
      return;
    }
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const closed = new AbortController();
      socket.on("error", () => undefined).once("close", () => closed.abort());
      void converse(context, socket, request, AbortSignal.any([closed.signal, context.stopping]))
        .then(() => ({ reason: "", message: "The BMC ended the session." }), farewell)
        .then((why) => {
          socket.send(JSON.stringify({ state: "closed", ...why }));
          socket.resume();
          socket.close();
        });
    });
  };
}
