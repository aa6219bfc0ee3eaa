import { listenUdp, type Peer, type UdpListener } from "@ingot/dhcp";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { RateLimit } from "../rate-limit.ts";

interface ListenerOptions extends Pick<Parameters<typeof listenUdp>[0], "port" | "broadcasts"> {
  protocol: "dhcp" | "pxe" | "tftp" | "wireguard";
  onDatagram: (data: Buffer, from: Peer) => void;
}

export function listenerPart(
  { addresses, log, metrics }: Context,
  { protocol, ...options }: ListenerOptions,
): Part & Pick<UdpListener, "send"> {
  const warnings = new RateLimit({ perKey: 1, total: 1 });
  let listener: UdpListener | undefined;
  return {
    name: `the ${protocol.toUpperCase()} listener`,
    async start() {
      listener = await listenUdp({
        ...options,
        address: addresses.pxeBindAddress ?? "",
        onError(error) {
          metrics.drops.inc({ protocol, reason: "error" });
          if (warnings.allows("")) log.warn({ protocol, error: error.message }, "A datagram was lost");
        },
      });
    },
    stop: () => listener?.close(),
    send: (data, to) => listener?.send(data, to),
  };
}
