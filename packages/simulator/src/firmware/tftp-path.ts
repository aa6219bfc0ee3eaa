import { createSocket, type RemoteInfo } from "node:dgram";
import { once } from "node:events";
import type { BootContext, Endpoint } from "../boot-context.ts";
import type { FirmwareQuirks } from "./quirks.ts";

const READ_REQUEST = 1;
const [LOST_REPLY, REPEATED_REPLY, LATE_BY] = [3, 5, 10];

/** Runs one download over what lies between the machine and the TFTP server, whichever client makes it. */
export async function overTftpPath<T>(
  { quirks, link, network }: BootContext,
  download: (server: Endpoint) => Promise<T>,
): Promise<T> {
  if (quirks.tftpIsBlocked) throw new Error("TFTP timed out");
  const { tftpSpelling, tftpBehindNat, tftpIsLossy } = quirks;
  if (tftpSpelling === "plain" && !tftpBehindNat && !tftpIsLossy) return download(network.tftp);

  await using near = createSocket("udp4");
  await using far = createSocket("udp4");
  await Promise.all([near, far].map((socket) => once(socket.bind(0, link.address), "listening")));
  let client: RemoteInfo | undefined;
  let serverPort = network.tftp.port;
  let replies = 0;
  let late: Buffer | undefined;

  near.on("message", (datagram, from) => {
    client = from;
    const isRequest = datagram[1] === READ_REQUEST;
    const packet = isRequest ? respelt(datagram, tftpSpelling) : datagram;
    for (let copies = tftpIsLossy ? 2 : 1; copies > 0; copies--) {
      far.send(packet, isRequest ? network.tftp.port : serverPort, network.tftp.host);
    }
  });
  far.on("message", (datagram, from) => {
    if (!client || (tftpBehindNat && from.port !== network.tftp.port)) return;
    serverPort = from.port;
    replies++;
    if (tftpIsLossy && replies === LOST_REPLY) return;
    if (tftpIsLossy && replies === REPEATED_REPLY) late = datagram;
    near.send(datagram, client.port, client.address);
    if (late && replies === REPEATED_REPLY + LATE_BY) near.send(late, client.port, client.address);
  });

  try {
    return await download({ host: link.address, port: near.address().port });
  } finally {
    // The last acknowledgement is still on its way through.
    await new Promise(setImmediate);
    await new Promise(setImmediate);
    for (const socket of [near, far]) socket.removeAllListeners("message");
  }
}

function respelt(request: Buffer, spelling: FirmwareQuirks["tftpSpelling"]): Buffer {
  const [name = "", ...rest] = request.toString("latin1", 2).split("\0");
  const fields = {
    plain: [name, ...rest],
    slash: [`/${name}`, ...rest],
    backslash: [`\\${name}`, ...rest],
    endMark: [`${name}\xff`, ...rest],
    upperCase: [name, ...rest.map((field) => field.toUpperCase())],
  }[spelling];
  return Buffer.concat([request.subarray(0, 2), Buffer.from(fields.join("\0"), "latin1")]);
}
