import type { Client } from "./client.ts";
import { pause, systemClock, type Clock } from "./clock.ts";
import { checkDeadlines, deadline } from "./deadline.ts";
import { isConflict } from "./errors.ts";
import { anySignal } from "./fence.ts";
import { messageOf } from "./log.ts";
import { Membership, viewOf, type MembershipOptions, type Roll, type View } from "./membership.ts";
import { sameJson } from "./patches.ts";
import { ownerOf } from "./rendezvous.ts";

/** Until it is disposed of or its signal fires, no other replica gets the key. */
export interface Hold extends Disposable {
  signal: AbortSignal;
}

/** This replica's part of some keys. */
export interface Share {
  readonly name: string;
  /** The live replicas, as this one last saw them. */
  readonly members: number;
  owns(key: string): boolean;
  /** Undefined unless this replica owns the key. The hold's signal also fires with `interrupt`. */
  hold(key: string, interrupt?: AbortSignal): Hold | undefined;
  /** Called whenever `owns` may answer differently. */
  onChange(handler: () => void): void;
  start(): void;
  /** Stop working first. */
  stop(): Promise<void>;
}

/** For a replica that is known to be the only one. */
export function wholeShare(): Share {
  const nothing = (): void => undefined;
  return {
    name: "every key",
    members: 1,
    owns: () => true,
    hold: (_, signal = new AbortController().signal) => ({ signal, [Symbol.dispose]: nothing }),
    onChange: nothing,
    start: nothing,
    stop: () => Promise.resolve(),
  };
}

type ShardsOptions = Omit<MembershipOptions, "leaseSeconds" | "clock"> & Partial<MembershipOptions>;

/**
 * Divides keys among live replicas, so that no two ever hold the same one. Each states its claim on its Lease. It owns
 * a key once one listing shows its claim to it and nobody else's, and it withdraws a claim only after its work has ended.
 */
export class Shards implements Share {
  readonly name: string;
  readonly #client: Client;
  readonly #membership: Membership;
  readonly #clock: Clock;
  readonly #leaseMs: number;
  readonly #stopping = new AbortController();
  readonly #holds = new Set<{ key: string; over: AbortController; leavingSince?: number }>();
  readonly #handlers: (() => void)[] = [];
  /** A key is owned if it falls to this replica in all of `own`, and to no rival in that rival's view. */
  #claims: { own: View[]; rivals: [string, View][] } | undefined;
  /** Views sent for this version of the Lease. One whose answer was lost may yet be written. */
  #sent: { version: string | undefined; views: View[] } = { version: undefined, views: [] };
  #members = 0;
  #renewal: { sentAt: number; cancelExpiry: () => void } | undefined;
  #running: Promise<void> | undefined;

  constructor(client: Client, { leaseSeconds = 10, clock = systemClock, ...options }: ShardsOptions) {
    this.name = `membership of ${options.group}`;
    this.#client = client;
    this.#membership = new Membership(client, { ...options, leaseSeconds, clock });
    this.#clock = clock;
    this.#leaseMs = leaseSeconds * 1000;
  }

  get members(): number {
    return this.#members;
  }

  owns(key: string): boolean {
    checkDeadlines();
    if (!this.#claims) return false;
    const { own, rivals } = this.#claims;
    return own.every((view) => this.#wins(key, view)) && !rivals.some(([name, view]) => ownerOf(key, view) === name);
  }

  hold(key: string, interrupt?: AbortSignal): Hold | undefined {
    if (!this.owns(key)) return undefined;
    const hold = { key, over: new AbortController() };
    this.#holds.add(hold);
    // AbortSignal.any would leave every hold to the slow collector, by way of its weak references.
    const follow = (): void => hold.over.abort(interrupt?.reason);
    if (interrupt?.aborted) follow();
    interrupt?.addEventListener("abort", follow);
    return {
      signal: hold.over.signal,
      [Symbol.dispose]: () => {
        interrupt?.removeEventListener("abort", follow);
        this.#holds.delete(hold);
      },
    };
  }

  onChange(handler: () => void): void {
    this.#handlers.push(handler);
  }

  start(): void {
    this.#running = this.#run();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
    this.#lapse("it is stopping");
    // If this fails, the others collect the Lease.
    await this.#limited(undefined, (signal) => this.#membership.leave(signal)).catch(() => undefined);
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    const stopping = (): boolean => signal.aborted;
    for (let failing = false; !stopping();) {
      let again = false;
      try {
        again = await this.#limited(signal, (limited) => this.#round(limited));
        failing = false;
      } catch (error) {
        if (stopping()) return;
        const level = failing || isConflict(error) ? "debug" : "warn";
        this.#client.log[level]({ lease: this.#membership.name, error: messageOf(error) }, "Cannot renew the Lease");
        failing = true;
      }
      if (!again) await pause(this.#clock, this.#leaseMs / 10, signal);
    }
  }

  /** Returns whether it wrote a claim, which counts only once the next round has read it. */
  async #round(signal: AbortSignal): Promise<boolean> {
    const roll = await this.#membership.call(signal);
    const { own, others } = roll;
    const published = own && this.#membership.isOwn(own) ? viewOf(own) : undefined;
    const wanted = [this.#membership.name, ...others.map(({ metadata }) => metadata.name)].sort();
    const version = own?.metadata.resourceVersion;
    if (version !== this.#sent.version) this.#sent = { version, views: [] };
    this.#members = wanted.length;

    checkDeadlines();
    if (!published) this.#lapse("its Lease was deleted or taken");
    else if (this.#renewal) this.#adopt(roll, [published, wanted, ...this.#sent.views]);

    const view = this.#handOver(wanted) || !published ? wanted : published;
    const sentAt = this.#clock.now();
    const isNews = !this.#renewal || !sameJson(view, published);
    if (!isNews && sentAt - (this.#renewal?.sentAt ?? 0) < this.#leaseMs / 5) return false;

    if (!this.#sent.views.some((sent) => sameJson(sent, view))) this.#sent.views.push(view);
    await this.#membership.publish(own, view, signal);
    this.#renewal?.cancelExpiry();
    const expire = (): void => this.#lapse("its Lease could not be renewed in time");
    this.#renewal = { sentAt, cancelExpiry: deadline(this.#clock, sentAt + this.#leaseMs * 0.8, expire) };
    return isNews;
  }

  #adopt({ others }: Roll, views: View[]): void {
    const own = [...new Map(views.map((view) => [view.join(), view])).values()];
    // A rival that sees the same members cannot claim the same key.
    const rivals = others
      .map((lease): [string, View] => [lease.metadata.name, viewOf(lease)])
      .filter(([, view]) => !own.some((mine) => sameJson(mine, view)));
    if (sameJson(this.#claims, { own, rivals })) return;
    this.#claims = { own, rivals };
    if (own.length === 1 && rivals.length === 0) this.#client.log.info({ members: this.#members }, "Sharing the work");
    for (const handler of this.#handlers) handler();
  }

  /** Whether all work has ended on the keys that this view gives away. Work that takes too long is interrupted. */
  #handOver(view: View): boolean {
    const now = this.#clock.now();
    let isClear = true;
    for (const hold of this.#holds) {
      hold.leavingSince = this.#wins(hold.key, view) ? undefined : (hold.leavingSince ?? now);
      if (hold.leavingSince === undefined) continue;
      isClear = false;
      if (now - hold.leavingSince >= this.#leaseMs) hold.over.abort(new Error("It is moving to another replica."));
    }
    return isClear;
  }

  #lapse(why: string): void {
    if (!this.#renewal) return;
    this.#renewal.cancelExpiry();
    this.#renewal = this.#claims = undefined;
    this.#members = 0;
    const reason = new Error(`This replica has given up its share: ${why}.`);
    if (!this.#stopping.signal.aborted) this.#client.log.warn({ lease: this.#membership.name }, reason.message);
    for (const { over } of this.#holds) over.abort(reason);
    for (const handler of this.#handlers) handler();
  }

  #wins(key: string, view: View): boolean {
    return ownerOf(key, view) === this.#membership.name;
  }

  /** So that one dead connection does not use up the Lease. */
  async #limited<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const timeout = new AbortController();
    const cancel = this.#clock.after(this.#leaseMs * 0.4, () =>
      timeout.abort(new Error("The API server gave no answer")),
    );
    try {
      return await work(anySignal(signal, timeout.signal));
    } finally {
      cancel();
    }
  }
}
