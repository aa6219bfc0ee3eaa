import { listenUdp, type Peer, type UdpListener } from "@ingot/dhcp";
import { type Part, RateLimiter } from "@ingot/service";
import type { Context } from "../context.ts";

interface ListenerOptions extends Pick<Parameters<typeof listenUdp>[0], "port" | "broadcasts" | "backlogBytes"> {
  protocol: "dhcp" | "pxe" | "tftp" | "wireguard";
  onDatagram: (data: Buffer, from: Peer) => void;
}

const overflowed =
  "Datagrams came faster than they were read, and were lost. Unless this is a flood, " +
  "set net.core.rmem_max to 4194304 on this node and restart boot-service, or give it more CPU.";

export function listenerPart(
  { addresses, log, metrics }: Context,
  { protocol, ...options }: ListenerOptions,
): Part & Pick<UdpListener, "send" | "sendRun"> {
  const warnings = new RateLimiter({ perSecond: 0.1, burst: 1 });
  let listener: UdpListener | undefined;
  return {
    name: `the ${protocol.toUpperCase()} listener`,
    async start() {
      listener = await listenUdp({
        ...options,
        address: addresses.pxeBindAddress ?? "",
        onOverflow(lost) {
          metrics.drops.inc({ protocol, reason: "receive-buffer-full" }, lost);
          if (warnings.allow("overflow")) log.warn({ protocol, lost }, overflowed);
        },
        onError(error) {
          metrics.drops.inc({ protocol, reason: "error" });
          if (warnings.allow("error")) log.warn({ protocol, error: error.message }, "A datagram was lost");
        },
      });
    },
    stop: () => listener?.close(),
    send: (data, to) => listener?.send(data, to),
    sendRun: (run, datagramBytes, to) => listener?.sendRun(run, datagramBytes, to),
  };
}
