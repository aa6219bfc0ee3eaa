import { hash, randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Client } from "./client.ts";
import type { Clock } from "./clock.ts";
import { isConflict } from "./errors.ts";
import { leases, microTime, type Lease } from "./kinds.ts";

const groupLabel = "ingot.dev/shard-group";
const viewAnnotation = "ingot.dev/shard-members";

/** The members over which a replica divides the keys. It claims those that fall to itself. */
export type View = readonly string[];

export interface MembershipOptions {
  namespace: string;
  /** The Leases are named after it. */
  group: string;
  /** Something that no two live replicas share. A restarted replica takes back the Lease of its seat at once. */
  seat?: string;
  leaseSeconds: number;
  clock: Clock;
}

/** The group's Leases at one instant. */
export interface Roll {
  own: Lease | undefined;
  others: Lease[];
}

export function viewOf(lease: Lease): View {
  return lease.metadata.annotations?.[viewAnnotation]?.split(",") ?? [];
}

/** A Lease for each replica. It compares no clocks: each replica times what it has seen for itself. */
export class Membership {
  readonly #client: Client;
  readonly #options: MembershipOptions;
  readonly #holder = `${hostname()}_${randomBytes(6).toString("hex")}`;
  #name: string;
  #hasWritten = false;
  #observed = new Map<string, { version: string; since: number }>();

  constructor(client: Client, options: MembershipOptions) {
    this.#client = client;
    this.#options = options;
    this.#name = this.#nameFor(options.seat ?? this.#holder);
  }

  /** Of this replica's Lease. */
  get name(): string {
    return this.#name;
  }

  /** Lists the live members, and deletes the Leases of dead ones. */
  async call(signal: AbortSignal): Promise<Roll> {
    const { namespace, group, clock, leaseSeconds } = this.#options;
    const askedAt = clock.now();
    const all = await this.#client.list(leases, { namespace, labelSelector: `${groupLabel}=${group}`, signal });
    const seated = all.find(({ metadata }) => metadata.name === this.#name);
    // Two live replicas were given one seat after all. The earlier one moves.
    if (this.#hasWritten && seated && !this.isOwn(seated)) this.#name = this.#nameFor(this.#holder);

    const before = this.#observed;
    this.#observed = new Map();
    const roll: Roll = { own: undefined, others: [] };
    for (const lease of all) {
      const { name, resourceVersion: version } = lease.metadata;
      const last = before.get(name);
      const seen = last?.version === version ? last : { version, since: clock.now() };
      this.#observed.set(name, seen);
      const isSilent = askedAt - seen.since >= (lease.spec?.leaseDurationSeconds ?? leaseSeconds) * 1000;
      if (name === this.#name) roll.own = lease;
      else if (!isSilent || !(await this.#collect(lease, signal))) roll.others.push(lease);
    }
    return roll;
  }

  /** False for the Lease that an earlier process left in this seat. */
  isOwn(lease: Lease): boolean {
    return lease.spec?.holderIdentity === this.#holder;
  }

  /** Creates or renews this replica's Lease. A conflict unless it is still as `seen`, so no late write can land. */
  async publish(seen: Lease | undefined, view: View, signal: AbortSignal): Promise<void> {
    const { namespace, group, leaseSeconds } = this.#options;
    const metadata = { labels: { [groupLabel]: group }, annotations: { [viewAnnotation]: view.join(",") } };
    const spec = { holderIdentity: this.#holder, leaseDurationSeconds: leaseSeconds, renewTime: microTime() };
    if (seen) await this.#client.patch(leases, seen, { metadata, spec }, { ifUnchanged: true, signal });
    else
      await this.#client.create(leases, { metadata: { ...metadata, namespace, name: this.#name }, spec }, { signal });
    this.#hasWritten = true;
  }

  async leave(signal: AbortSignal): Promise<void> {
    const lease = await this.#client.get(leases, { namespace: this.#options.namespace, name: this.#name }, { signal });
    if (lease && this.isOwn(lease)) await this.#client.delete(leases, lease, { signal });
  }

  /** False if its holder has renewed it after all. */
  async #collect(lease: Lease, signal: AbortSignal): Promise<boolean> {
    try {
      await this.#client.delete(leases, lease, { ifUnchanged: true, signal });
      return true;
    } catch (error) {
      if (isConflict(error)) return false;
      throw error;
    }
  }

  #nameFor(seat: string): string {
    return `${this.#options.group}-${hash("sha256", seat).slice(0, 12)}`;
  }
}
