import { isIPv6 } from "node:net";
import type { Peer } from "@ingot/dhcp";
import { messageOf } from "@ingot/kube";
import { RateLimiter, type HostPort, type Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { ipv6Listener } from "./ipv6-listener.ts";
import { listenerPart } from "./listener-part.ts";
import { WireguardRelay } from "./wireguard-relay.ts";

const resolveEveryMs = 2000;

/** Lets SideroLink's tunnels use the same address as all else that machines reach. */
export function wireguardService(context: Context, upstream: HostPort): Part {
  const { log, metrics, settings, addresses } = context;
  const relay: WireguardRelay = new WireguardRelay({
    port: upstream.port,
    reply: (data, to) => (isIPv6(to.address) ? ipv6 : ipv4)?.send(data, to),
    onDrop: (reason) => metrics.drops.inc({ protocol: "wireguard", reason }),
  });
  const { bindAddress: host, wireguardPort: port } = settings;
  const onDatagram = (data: Buffer, from: Peer): void => relay.receive(data, from);
  const onError = (): void => metrics.drops.inc({ protocol: "wireguard", reason: "error" });
  const ipv4 = addresses.pxeBindAddress
    ? listenerPart(context, { protocol: "wireguard", port, onDatagram })
    : undefined;
  const ipv6 = isIPv6(host)
    ? ipv6Listener({ name: "WireGuard over IPv6", host, port, onDatagram, onError })
    : undefined;

  const warnings = new RateLimiter({ perSecond: 1 / 60, burst: 1 });
  let timer: NodeJS.Timeout | undefined;
  async function follow(): Promise<void> {
    await relay.resolve(upstream.host).catch((error: unknown) => {
      if (!warnings.allow("")) return;
      log.warn(`Cannot find link-service (${messageOf(error)}). Check its pods and --wireguard-upstream.`);
    });
    timer?.refresh();
  }

  return {
    name: "the WireGuard relay",
    async start() {
      timer = setTimeout(() => void follow(), resolveEveryMs);
      void follow();
      for (const listener of [ipv4, ipv6]) await listener?.start();
    },
    async stop() {
      clearTimeout(timer);
      timer = undefined;
      for (const listener of [ipv4, ipv6]) await listener?.stop();
      relay.close();
    },
  };
}
