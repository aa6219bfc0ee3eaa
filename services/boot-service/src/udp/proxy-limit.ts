import type { Gate } from "../filter/gate.ts";
import { RateLimit } from "../rate-limit.ts";

export type ProxyLimit = (asker: { server: string | undefined; mac: string; source: string }, now?: number) => boolean;

/** How often the proxy answers. Made-up MACs share one budget, which the machines that we know do not draw on. */
export function proxyLimit(gate: Pick<Gate, "knows">): ProxyLimit {
  const strangers = new RateLimit({ perKey: 100, total: 10_000 });
  // No key comes from the sender alone, so the fleet's size bounds both the replies and the memory.
  const known = new RateLimit({ perKey: 100, total: Infinity });
  return ({ server, mac, source }, now) =>
    server !== undefined || gate.knows(mac)
      ? known.allows(server ?? mac, now)
      : strangers.allows(`${source} ${mac}`, now);
}
