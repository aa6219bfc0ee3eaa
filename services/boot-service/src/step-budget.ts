import type { StepReport } from "@ingot/events";
import { RateLimiter } from "@ingot/service";
import { RateLimit } from "./rate-limit.ts";

const perSecond = { perKey: 20, total: 2000 };
/** Enough for the first boots of a hall, and then a trickle. */
const forStrangers = { perSecond: 5, burst: 100_000 };
/** A machine that boots in a loop must not use that up. */
const perStranger = { perSecond: 1 / 30, burst: 100 };

/**
 * Decides which steps go on the timeline. Each made-up MAC is a subject that NATS keeps in memory, and its steps push
 * the oldest out of the stream, so machines that nothing is known of have a budget of their own.
 */
export function stepBudget(knows: (mac: string) => boolean, strangers = forStrangers): (report: StepReport) => boolean {
  const [known, unknown] = [new RateLimit(perSecond), new RateLimit(perSecond)];
  const [each, all] = [new RateLimiter(perStranger), new RateLimiter(strangers)];
  return ({ mac = "", server }) => {
    if (server !== undefined || knows(mac)) return known.allows(`${mac} ${server ?? ""}`);
    return unknown.allows(mac) && each.allow(mac) && all.allow("");
  };
}
