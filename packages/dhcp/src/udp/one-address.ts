import { createSocket } from "node:dgram";
import { once } from "node:events";
import { cutUp, MAX_QUEUED_DATAGRAMS, queueFull, SOCKET_BUFFER_BYTES } from "./listener.ts";
import type { Peer, UdpListener, UdpOptions } from "./listener.ts";

/** A plain socket. Bound to one address it hears no broadcast, and can only reply from that address. */
export async function listenOnOneAddress(options: UdpOptions): Promise<UdpListener> {
  const socket = createSocket({
    type: "udp4",
    recvBufferSize: SOCKET_BUFFER_BYTES,
    sendBufferSize: SOCKET_BUFFER_BYTES,
    // Every destination is already an address; the default look-up would put off each send by a tick.
    lookup: (address, _options, done) => done(null, address, 4),
  });
  const listening = once(socket, "listening");
  socket.bind(options.port, options.address);
  try {
    await listening;
  } catch (error) {
    socket.close();
    throw error;
  }
  socket.on("error", (error) => options.onError(error));
  socket.on("message", (data, { address, port }) =>
    options.onDatagram(data, { address, port, local: options.address }),
  );

  let closed: Promise<void> | undefined;
  const report = (error: Error | null): void => {
    if (error) options.onError(error);
  };
  const send = (data: Buffer, to: Peer): void => {
    if (closed) return;
    if (socket.getSendQueueCount() >= MAX_QUEUED_DATAGRAMS) options.onError(queueFull());
    else socket.send(data, to.port, to.address, report);
  };
  return {
    port: socket.address().port,
    send,
    sendRun(run, datagramBytes, to) {
      for (const data of cutUp(run, datagramBytes)) send(data, to);
    },
    close: () => (closed ??= new Promise((resolve) => socket.close(resolve))),
  };
}
