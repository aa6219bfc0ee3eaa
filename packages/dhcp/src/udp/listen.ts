import { NO_ADDRESS } from "../message.ts";
import type { Peer, UdpListener, UdpOptions } from "./listener.ts";
import { listenOnOneAddress } from "./one-address.ts";

const remedies: Record<string, string> = {
  EACCES: "Ports below 1024 need root or the capability NET_BIND_SERVICE.",
  EPERM: "Binding to an interface needs root or the capability NET_RAW.",
  EADDRINUSE: "Another program has that port: stop it, or choose another port.",
  EADDRNOTAVAIL: "This host does not have that address.",
};

/** Listens on a UDP port in such a way that every reply comes from the address that was asked. */
export async function listenUdp(options: UdpOptions): Promise<UdpListener> {
  const onDatagram = (data: Buffer, from: Peer): void => {
    try {
      // Nothing can be sent to port 0.
      if (from.port !== 0) options.onDatagram(data, from);
    } catch (error) {
      options.onError(error as Error);
    }
  };
  try {
    if (options.address !== NO_ADDRESS) return await listenOnOneAddress({ ...options, onDatagram });
    // Loaded on demand, so that one address needs no native code.
    const { listenOnAllAddresses } = await import("./all-addresses.ts");
    return listenOnAllAddresses({ ...options, onDatagram });
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    const text = `Cannot listen on UDP ${options.address}:${options.port}: ${message}. ${remedies[code] ?? ""}`;
    throw new Error(text.trimEnd(), { cause });
  }
}
