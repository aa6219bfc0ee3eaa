import { type AdditionalMetadata, type KubeObject, type StorageRecord, type TenantControlPlane } from "@ingot/api";
import { tenantControlPlanes, tenantLabel } from "@ingot/api";
import { checkDeadlines, type Draft, keyOf, sameJson } from "@ingot/kube";
import type { Context } from "../context.ts";
import type { Keeper } from "../keeper.ts";
import { Obstacle, type Reason } from "../obstacle.ts";
import { storageAnnotation } from "./record.ts";

/** One look at one tenant, and what its steps have found. */
export class Pass {
  readonly context: Context;
  readonly signal: AbortSignal;
  readonly now = Date.now();
  /** As last read or written. */
  tenant: TenantControlPlane;
  /** What is under way or wrong, and does not stop the pass. */
  readonly notes: Reason[] = [];
  recheckMs = 10 * 60_000;

  constructor(context: Context, tenant: TenantControlPlane, signal: AbortSignal) {
    this.context = context;
    this.tenant = tenant;
    this.signal = signal;
  }

  get name(): string {
    return this.tenant.metadata.name;
  }

  get selector(): Record<string, string> {
    return { [tenantLabel]: this.name };
  }

  recheckIn(ms: number): void {
    this.recheckMs = Math.min(this.recheckMs, Math.max(ms, 1));
  }

  note({ reason, message }: Reason, recheckMs?: number): void {
    this.notes.push({ reason, message });
    if (recheckMs !== undefined) this.recheckIn(recheckMs);
  }

  /** Call just before changing a store, which cannot tell a deposed leader from the present one. */
  requireLead(): void {
    checkDeadlines();
    this.signal.throwIfAborted();
  }

  /**
   * For an object that belongs to the tenant. One that is being deleted owns nothing: a deletion in the foreground
   * would take its pods from under the nodes that are draining.
   */
  metadata(name: string, more?: AdditionalMetadata): Draft<KubeObject>["metadata"] {
    const { apiVersion, kind, metadata } = this.tenant;
    return {
      name,
      namespace: metadata.namespace,
      labels: { ...more?.labels, ...this.selector },
      annotations: more?.annotations,
      ownerReferences: metadata.deletionTimestamp
        ? undefined
        : [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }],
    };
  }

  /** Throws unless the object is the tenant's, or has been given to it by the label. */
  requireOwn(object: KubeObject): void {
    const { labels, ownerReferences = [] } = object.metadata;
    if (labels?.[tenantLabel] === this.name || ownerReferences.some(({ uid }) => uid === this.tenant.metadata.uid))
      return;
    const remedy = `Delete it, or hand it over with the label ${tenantLabel}=${this.name}.`;
    throw new Obstacle("NameTaken", `${object.kind} ${keyOf(object)} exists, and is not this tenant's. ${remedy}`);
  }

  /** Like the keeper's own, but it leaves somebody else's namesake alone. */
  async keep<T extends KubeObject>(keeper: Keeper<T>, draft: Draft<T>): Promise<T> {
    const live = keeper.cache.get(draft.metadata) ?? (await this.context.kube.get(keeper.kind, draft.metadata));
    if (live) this.requireOwn(live);
    return keeper.keep(draft);
  }

  /** A conflict if somebody else has changed the record, so whatever follows acts on the truth. */
  async save(storage: StorageRecord): Promise<void> {
    const { kube } = this.context;
    const { status, metadata } = this.tenant;
    if (!sameJson(status?.storage, storage)) {
      this.tenant = await kube.jsonPatch(
        tenantControlPlanes,
        this.tenant,
        [
          { op: "test", path: "/metadata/uid", value: metadata.uid },
          ...(status
            ? ([
                { op: "test", path: "/status/storage", value: status.storage ?? null },
                { op: "add", path: "/status/storage", value: storage },
              ] as const)
            : ([
                { op: "test", path: "/status", value: null },
                { op: "add", path: "/status", value: { storage } },
              ] as const)),
        ],
        { subresource: "status" },
      );
    }
    const text = JSON.stringify(this.tenant.status?.storage);
    if (this.tenant.metadata.annotations?.[storageAnnotation] === text) return;
    this.tenant = await kube.patch(tenantControlPlanes, this.tenant, {
      metadata: { annotations: { [storageAnnotation]: text } },
    });
  }
}
