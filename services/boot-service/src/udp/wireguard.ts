import { messageOf } from "@ingot/kube";
import { RateLimiter, type HostPort, type Part } from "@ingot/service";
import type { Context } from "../context.ts";
import { listenerPart } from "./listener-part.ts";
import { WireguardRelay } from "./wireguard-relay.ts";

const resolveEveryMs = 2000;

/** Lets SideroLink's tunnels use the same address as all else that machines reach. */
export function wireguardService(context: Context, upstream: HostPort): Part {
  const { log, metrics, settings } = context;
  const relay: WireguardRelay = new WireguardRelay({
    port: upstream.port,
    reply: (data, to) => listener.send(data, to),
    onDrop: (reason) => metrics.drops.inc({ protocol: "wireguard", reason }),
  });
  const listener = listenerPart(context, {
    protocol: "wireguard",
    port: settings.wireguardPort,
    onDatagram: (data, from) => relay.receive(data, from),
  });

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
    start() {
      timer = setTimeout(() => void follow(), resolveEveryMs);
      void follow();
      return listener.start();
    },
    async stop() {
      clearTimeout(timer);
      timer = undefined;
      await listener.stop();
      relay.close();
    },
  };
}
