import { readdirSync, readFileSync } from "node:fs";

/** What the process takes for itself. A stack that starts later fits in, so the answer is the same before and after. */
const RESERVE = 200;
const FEWEST_SPARE = 100;
/** A BMC's socket, and now and then a connection to one that speaks HTTP. */
const PER_MACHINE = 1.2;
/** One for a machine in its firmware, one for another in its agent, and a disk or a second socket. */
const PER_PLACE = 3;
const FEWEST_PLACES = 20;

/** Node raises its soft limit to the hard one as it starts, so this is all that it can have. */
function openFiles(): { limit: number; used: number } {
  try {
    const limit = /^Max open files +(\d+)/m.exec(readFileSync("/proc/self/limits", "utf8"))?.[1];
    return { limit: Number(limit ?? Infinity), used: readdirSync("/proc/self/fd").length };
  } catch {
    // Some sandboxes hide these.
    return { limit: Infinity, used: 0 };
  }
}

/** How many of `count` more machines could boot at once in this process. Throws if too few could. */
export function roomToRun(count: number, { limit, used } = openFiles()): number {
  const taken = Math.max(used + FEWEST_SPARE, RESERVE);
  const fixed = taken + Math.ceil(count * PER_MACHINE);
  const needed = fixed + PER_PLACE * Math.min(count, FEWEST_PLACES);
  if (count === 0 || needed <= limit) return Math.max(1, Math.floor((limit - fixed) / PER_PLACE));

  const fit = Math.floor((limit - taken - PER_PLACE * FEWEST_PLACES) / PER_MACHINE);
  throw new Error(
    `${count} simulated machines need ${needed} open files, and this process may have ${limit}. ` +
      `Raise the hard limit, as root with "ulimit -n ${2 ** Math.ceil(Math.log2(needed + RESERVE))}"` +
      (fit > 0 ? `, or simulate at most ${fit}.` : "."),
  );
}
