import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Client } from "./client.ts";
import { pause, systemClock, type Clock } from "./clock.ts";
import { deadline } from "./deadline.ts";
import { isAlreadyExists, isConflict, isNotFound } from "./errors.ts";
import { anySignal } from "./fence.ts";
import { leases, microTime, type Lease } from "./kinds.ts";
import { messageOf } from "./log.ts";
import { keyOf, type Ref } from "./objects.ts";
import type { Operation } from "./patches.ts";

export interface ElectionOptions {
  lease: Required<Ref>;
  identity?: string;
  /** How long a standby must see the Lease unchanged before it takes over. The other timings follow from it. */
  leaseSeconds?: number;
  clock?: Clock;
}

/** One spell as leader. */
export interface Term {
  /** Fires when the term is over: always before another replica may take the Lease. */
  signal: AbortSignal;
  /** Ends the term and frees the Lease, so that a standby need not wait. Stop working first. */
  resign(): Promise<void>;
}

/** Leader election on a Lease. It compares no clocks: each replica times what it has seen for itself. */
export class Election {
  readonly identity: string;
  readonly #client: Client;
  readonly #ref: Required<Ref>;
  readonly #clock: Clock;
  readonly #leaseSeconds: number;
  readonly #pollMs: number;
  readonly #renewMs: number;
  /** A leader gives up this long after it sent its last good renewal. */
  readonly #holdMs: number;
  #observed: { lease: Lease; since: number } | undefined;
  #failing = false;

  constructor(client: Client, { lease, identity, leaseSeconds = 10, clock = systemClock }: ElectionOptions) {
    this.identity = identity ?? `${hostname()}_${randomBytes(6).toString("hex")}`;
    this.#client = client;
    this.#ref = lease;
    this.#clock = clock;
    this.#leaseSeconds = leaseSeconds;
    this.#pollMs = leaseSeconds * 100;
    this.#renewMs = leaseSeconds * 200;
    this.#holdMs = leaseSeconds * 800;
  }

  /** Waits to become leader. Resolves with undefined if the signal fires first. */
  async win(signal: AbortSignal): Promise<Term | undefined> {
    while (!signal.aborted) {
      const sentAt = this.#clock.now();
      const lease = await this.#attempt(signal, (limited) => this.#acquire(limited));
      if (lease) return this.#lead(lease, sentAt);
      await pause(this.#clock, this.#pollMs, signal);
    }
    return undefined;
  }

  async #acquire(signal: AbortSignal): Promise<Lease | undefined> {
    const lease = await this.#client.get(leases, this.#ref, { signal });
    const now = this.#clock.now();
    if (lease && lease.metadata.resourceVersion !== this.#observed?.lease.metadata.resourceVersion) {
      this.#observed = { lease, since: now };
    }
    // If the Lease has been deleted, its last holder may not know yet.
    const { holderIdentity, leaseDurationSeconds, leaseTransitions = -1 } = this.#observed?.lease.spec ?? {};
    const expiresAt = (this.#observed?.since ?? now) + (leaseDurationSeconds ?? this.#leaseSeconds) * 1000;
    if (holderIdentity && holderIdentity !== this.identity && now < expiresAt) return undefined;

    const spec = {
      holderIdentity: this.identity,
      leaseDurationSeconds: this.#leaseSeconds,
      acquireTime: microTime(),
      renewTime: microTime(),
      leaseTransitions: leaseTransitions + (holderIdentity === this.identity ? 0 : 1),
    };
    return lease
      ? this.#client.patch(leases, lease, { spec }, { ifUnchanged: true, signal })
      : this.#client.create(leases, { metadata: this.#ref, spec }, { signal });
  }

  #lead(lease: Lease, acquiredAt: number): Term {
    const over = new AbortController();
    const end = (why: string): void => over.abort(new Error(`No longer the leader of ${keyOf(this.#ref)}: ${why}.`));
    const expireFrom = (sentAt: number): (() => void) =>
      deadline(this.#clock, sentAt + this.#holdMs, () => end("the Lease could not be renewed in time"));

    const renew = async (signal: AbortSignal): Promise<Lease | undefined> => {
      try {
        return await this.#patchIfHeld(lease, "renewTime", microTime(), signal);
      } catch (error) {
        if (!isConflict(error) && !isNotFound(error)) throw error;
        end("the Lease was taken or deleted");
        return undefined;
      }
    };
    const keepRenewing = async (): Promise<void> => {
      let cancelExpiry = expireFrom(acquiredAt);
      let waitMs = this.#renewMs;
      while (true) {
        await pause(this.#clock, waitMs, over.signal);
        if (over.signal.aborted) {
          cancelExpiry();
          return;
        }
        const sentAt = this.#clock.now();
        const renewed = await this.#attempt(over.signal, renew);
        waitMs = renewed ? this.#renewMs : this.#pollMs / 2;
        if (!renewed) continue;
        cancelExpiry();
        cancelExpiry = expireFrom(sentAt);
      }
    };
    const renewing = keepRenewing();

    return {
      signal: over.signal,
      resign: async () => {
        end("it resigned");
        await renewing;
        await this.#attempt(undefined, (signal) => this.#patchIfHeld(lease, "holderIdentity", "", signal));
      },
    };
  }

  /** Conditional on the holder, not the version, which a renewal whose answer was lost would have moved. */
  #patchIfHeld(lease: Lease, field: string, value: string, signal: AbortSignal): Promise<Lease> {
    const operations: Operation[] = [
      { op: "test", path: "/spec/holderIdentity", value: this.identity },
      { op: "add", path: `/spec/${field}`, value },
    ];
    return this.#client.jsonPatch(leases, lease, operations, { signal });
  }

  /** Limits a request's time, so that one dead connection does not use up the term. Undefined if it fails. */
  async #attempt(
    signal: AbortSignal | undefined,
    request: (signal: AbortSignal) => Promise<Lease | undefined>,
  ): Promise<Lease | undefined> {
    const timeout = new AbortController();
    const cancel = this.#clock.after(this.#holdMs / 2, () => timeout.abort(new Error("The API server gave no answer")));
    try {
      const lease = await request(anySignal(signal, timeout.signal));
      this.#failing = false;
      return lease;
    } catch (error) {
      if (signal?.aborted || isConflict(error) || isAlreadyExists(error)) return undefined;
      const fields = { lease: keyOf(this.#ref), error: messageOf(error) };
      this.#client.log[this.#failing ? "debug" : "warn"](fields, "Cannot reach the leader election Lease");
      this.#failing = true;
      return undefined;
    } finally {
      cancel();
    }
  }
}
