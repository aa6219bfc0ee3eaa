import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { decideProxyReply, decodeDhcp, encodeDhcp, type ProxyPort } from "@ingot/dhcp";
import { tempDir } from "@ingot/local-cluster";
import { TftpServer } from "@ingot/tftp";
import { createMachine, type Machine } from "./machine.ts";
import type { MachineOptions, Network } from "./options.ts";

type Reply = string | Buffer | number;

/** The smallest thing that machines can boot from: real DHCP, TFTP and HTTP, with answers that a test sets. */
export interface BootNetwork extends AsyncDisposable {
  dir: string;
  url: string;
  network: Network;
  /** The address that each HTTP connection came from. */
  callers: string[];
  /** By path; TFTP serves them too. A number is an HTTP status. */
  files: Map<string, Reply | (() => Reply)>;
  /** What reached the servers, in order, without immediate repeats. */
  seen: string[];
  /** Turns each outgoing datagram into the ones that arrive. */
  mangle: (datagram: Buffer, from: ProxyPort | "tftp") => Buffer[];
  script(...lines: string[]): void;
  /** A new machine that is disposed of with the network. */
  machine(options?: Partial<MachineOptions>): Promise<Machine>;
}

export async function startBootNetwork(): Promise<BootNetwork> {
  const undo = new AsyncDisposableStack();
  const dir = undo.use(tempDir()).path;
  const see = (event: string): void => {
    if (net.seen.at(-1) !== event) net.seen.push(event);
  };
  const lookUp = (path: string): Reply => {
    const entry = net.files.get(path) ?? 404;
    return typeof entry === "function" ? entry() : entry;
  };

  const http = createServer(({ method = "", url = "" }, response) => {
    net.seen.push(`${method} ${url}`);
    const reply = lookUp(url.replace(/\?.*/, ""));
    if (typeof reply === "number") response.writeHead(reply).end();
    else response.end(reply);
  });
  http.on("connection", ({ remoteAddress = "" }) => net.callers.push(remoteAddress));
  await once(undo.use(http).listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;

  async function listen(receive: (datagram: Buffer, peer: RemoteInfo, socket: Socket) => void): Promise<Socket> {
    const socket: Socket = createSocket("udp4", (datagram, peer) => receive(datagram, peer, socket));
    await once(undo.use(socket).bind(0, "127.0.0.1"), "listening");
    return socket;
  }
  const send = (socket: Socket, from: ProxyPort | "tftp", datagram: Buffer, to: RemoteInfo): void =>
    net.mangle(datagram, from).forEach((each) => socket.send(each, to.port, to.address));

  const program = (name: string): { tftpName: string; url: string } => ({ tftpName: name, url: `${url}/${name}` });
  const programs = { bios: program("bios.kpxe"), "uefi-x64": program("uefi.efi") };
  const proxy = (port: ProxyPort): Promise<Socket> =>
    listen((datagram, peer, socket) => {
      const request = decodeDhcp(datagram);
      const offer = { serverAddress: "127.0.0.1", scriptUrl: `${url}/boot.ipxe`, programs };
      const decision = decideProxyReply(request, port, offer);
      if (decision.kind !== "reply") return;
      see(`${port} ${decision.client.platform} ${decision.client.loader} ${request.chaddr}`);
      send(socket, port, encodeDhcp(decision.reply), peer);
    });
  const tftp: TftpServer<RemoteInfo> = new TftpServer({
    open(name) {
      const reply = lookUp(`/${name}`);
      return typeof reply === "number" ? undefined : Buffer.from(reply);
    },
    send: (packet, to) => send(sockets.tftp, "tftp", packet, to),
    onEnd: (outcome, file) => see(`tftp ${outcome} ${file}`),
  });
  const sockets = {
    dhcp: await proxy("dhcp"),
    pxe: await proxy("pxe"),
    tftp: await listen((datagram, peer) => tftp.receive(datagram, peer)),
  };
  undo.defer(() => tftp.close());
  const at = (socket: Socket): string => `127.0.0.1:${socket.address().port}`;
  const network = { dhcp: at(sockets.dhcp), pxe: at(sockets.pxe), tftp: at(sockets.tftp) };

  let machines = 0;
  const net: BootNetwork = {
    dir,
    url,
    network,
    callers: [],
    files: new Map<string, Reply>([
      ["/bios.kpxe", Buffer.alloc(3 * 512, 0xea)],
      ["/uefi.efi", "MZ".padEnd(9000)],
      ["/vmlinuz", "a kernel"],
      ["/initrd", "an initrd"],
    ]),
    seen: [],
    mangle: (datagram) => [datagram],
    script: (...lines) => net.files.set("/boot.ipxe", ["#!ipxe", ...lines].join("\n")),
    async machine(options) {
      const quick = { postMs: 0, retryMs: 20, ipxeSecondMs: 1 };
      return undo.use(await createMachine({ dir: join(dir, String(machines++)), network, ...quick, ...options }));
    },
    [Symbol.asyncDispose]: () => undo.disposeAsync(),
  };
  return net;
}
