import type { NetworkPlan } from "./lease.ts";
import type { StaticAddress } from "./settings.ts";

export function planStatic(device: string, { address, router, dns }: StaticAddress): NetworkPlan {
  const [family, everywhere] = address.includes(":") ? ["inet6", "::/0"] : ["inet", "0.0.0.0/0"];
  const ip = (...args: string[]): string[] => ["-f", family, ...args, "dev", device];
  return {
    address,
    commands: [
      ip("addr", "add", address),
      // The route to the router itself is for one that lies outside the subnet, as it does with a /32.
      ...(router ? [ip("route", "replace", router), ip("route", "replace", everywhere, "via", router)] : []),
    ],
    hostname: undefined,
    resolvConf: dns.map((server) => `nameserver ${server}\n`).join(""),
  };
}
