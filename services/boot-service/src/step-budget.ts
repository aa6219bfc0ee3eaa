import type { StepReport } from "@ingot/events";
import { RateLimiter } from "@ingot/service";
import { setNewest } from "./oldest-first.ts";
import { RateLimit } from "./rate-limit.ts";

const perSecond = { perKey: 20, total: 2000 };
/** New MACs: enough for a hall with several ports to a machine, and then a trickle. */
const forStrangers = { perSecond: 5, burst: 50_000 };
const remembered = 20_000;
const perStranger = { perSecond: 1 / 30, burst: 100 };

/**
 * Decides which steps go on the timeline. Each made-up MAC is a subject that NATS keeps in memory, and its steps push
 * the oldest out of the stream, so machines that nothing is known of have a budget of their own.
 */
export function stepBudget(knows: (mac: string) => boolean, strangers = forStrangers): (report: StepReport) => boolean {
  const [known, unknown] = [new RateLimit(perSecond), new RateLimit(perSecond)];
  const [each, all] = [new RateLimiter(perStranger), new RateLimiter(strangers)];
  const admitted = new Map<string, true>();
  // Only a MAC's first step is charged to all, or other people's machines that boot in a loop would leave nothing.
  function admits(mac: string): boolean {
    if (!admitted.has(mac) && !all.allow("")) return false;
    setNewest(admitted, mac, true, remembered);
    return true;
  }
  return ({ mac = "", server }) => {
    if (server !== undefined || knows(mac)) return known.allows(`${mac} ${server ?? ""}`);
    return unknown.allows(mac) && each.allow(mac) && admits(mac);
  };
}
