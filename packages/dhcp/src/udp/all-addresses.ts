import { networkInterfaces } from "node:os";
import { BROADCAST_ADDRESS, NO_ADDRESS } from "../message.ts";
import { libc } from "./libc.ts";
import type { Peer, UdpListener, UdpOptions } from "./listener.ts";
import { NativeSocket } from "./native-socket.ts";

const RESCAN_MS = 1000;

type BroadcastOptions = UdpOptions & Required<Pick<UdpOptions, "broadcasts">>;

/**
 * One socket takes what is sent to any of the host's addresses, and its replies follow the routing table.
 * Broadcasts have no route, so each interface gets a socket of its own for them.
 */
export function listenOnAllAddresses(options: UdpOptions): UdpListener {
  const routed = new NativeSocket({
    ...options,
    shared: options.broadcasts !== undefined,
  });
  let devices: DeviceSockets | undefined;
  try {
    devices =
      options.broadcasts && new DeviceSockets({ ...options, port: routed.port, broadcasts: options.broadcasts });
  } catch (error) {
    routed.close();
    throw error;
  }
  const sendRun = (run: Buffer, datagramBytes: number, to: Peer): void =>
    (to.address === BROADCAST_ADDRESS ? devices : routed)?.send(run, to, datagramBytes);
  return {
    port: routed.port,
    send: (data, to) => sendRun(data, data.length, to),
    sendRun,
    close() {
      devices?.close();
      routed.close();
      return Promise.resolve();
    },
  };
}

/** Keeps one device-bound socket on each interface that is up and has an IPv4 address. */
class DeviceSockets {
  readonly #options: BroadcastOptions;
  readonly #sockets = new Map<string, { index: number; socket: NativeSocket }>();
  readonly #timer = setInterval(() => this.#rescan((error) => this.#options.onError(error)), RESCAN_MS).unref();
  #announced: string | undefined;

  constructor(options: BroadcastOptions) {
    this.#options = options;
    this.#rescan((error) => {
      // An interface may vanish at any moment. Any other failure at the start is a mistake in the set-up.
      if (error.code === "ENODEV") return;
      this.close();
      throw error;
    });
  }

  send(data: Buffer, to: Peer, datagramBytes: number): void {
    const socket = this.#sockets.get(to.device ?? "")?.socket;
    // A broadcast asked for no address of ours, so the kernel picks the one that this interface has.
    if (socket) socket.send(data, { address: to.address, port: to.port, local: NO_ADDRESS }, datagramBytes);
    else this.#options.onError(new Error("Dropped a broadcast: the interface that it answers is gone."));
  }

  close(): void {
    clearInterval(this.#timer);
    for (const { socket } of this.#sockets.values()) socket.close();
  }

  #rescan(onError: (error: NodeJS.ErrnoException) => void): void {
    const attempt = (step: () => void): void => {
      try {
        step();
      } catch (error) {
        onError(error as Error);
      }
    };
    let present: Map<string, number> | undefined;
    attempt(() => (present = usableInterfaces(this.#options.broadcasts.interfaces)));
    if (!present) return;

    for (const [name, { index, socket }] of this.#sockets) {
      // A socket stays bound to the index, which changes when an interface is made again under its old name.
      if (present.get(name) === index) continue;
      socket.close();
      this.#sockets.delete(name);
    }
    for (const [name, index] of present) {
      if (!this.#sockets.has(name)) attempt(() => this.#sockets.set(name, { index, socket: this.#open(name) }));
    }
    const names = [...this.#sockets.keys()].sort();
    if (names.join() !== this.#announced) this.#options.broadcasts.onChange(names);
    this.#announced = names.join();
  }

  #open(device: string): NativeSocket {
    return new NativeSocket({
      ...this.#options,
      // Bound to the broadcast address, it takes no unicast away from a DHCP server on the same host.
      address: BROADCAST_ADDRESS,
      device,
      shared: true,
    });
  }
}

/** Interface indexes by name. */
function usableInterfaces(allowed: string[]): Map<string, number> {
  const found = new Map<string, number>();
  for (const [label, addresses = []] of Object.entries(networkInterfaces())) {
    // A second address may carry a label such as eth0:1.
    const name = label.replace(/:.*/, "");
    if (allowed.length > 0 && !allowed.includes(name)) continue;
    if (!addresses.some(({ family, internal }) => family === "IPv4" && !internal)) continue;
    const index = libc.interfaceIndex(name);
    if (index !== 0) found.set(name, index);
  }
  return found;
}
