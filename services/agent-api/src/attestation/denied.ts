import { Code, ConnectError } from "@connectrpc/connect";
import { noteDenial } from "@ingot/fleet";
import type { Denial } from "@ingot/lifecycle";
import { RateLimiter, type Registry } from "@ingot/service";
import { Counter } from "prom-client";
import type { Context } from "../context.ts";
import type { Session } from "../session.ts";

export class Denied extends Error implements Denial {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

export const refusalsCounter = (registry: Registry): Context["refusals"] =>
  new Counter({
    name: "ingot_agent_refusals_total",
    help: "Proofs and joins that were refused, by reason.",
    labelNames: ["reason"],
    registers: [registry],
  });

/** Anyone can pose as a machine, and must not thereby write to its Server without end. */
const notes = new RateLimiter({ perSecond: 1 / 10, burst: 30 });

export async function showDenial(context: Context, server: string, denial: Denial): Promise<void> {
  context.refusals.inc({ reason: denial.reason });
  if (notes.allow(server)) await context.turns.forServer(server, () => noteDenial(context, server, denial));
}

/** Shows a refusal on the Server as well as to the caller. */
export async function showingDenials<T>(context: Context, { server }: Session, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Denied)) throw error;
    const { reason, message } = error;
    await showDenial(context, server, error);
    throw new ConnectError(`${reason}: ${message}`, Code.PermissionDenied, { "ingot-reason": reason });
  }
}
