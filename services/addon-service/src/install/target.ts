import { addonLabel, annotations, type Kind, type KubeObject } from "@ingot/api";
import { ApiError, type Client } from "@ingot/kube";
import type { Manifest } from "@ingot/policy";
import { Obstacle } from "../obstacle.ts";
import { Catalog, isKindOf } from "./catalog.ts";
import type { Live } from "./health.ts";
import { describeObject, groupKindOf, isCrd, isNamespace, type Named } from "./objects.ts";
import type { Memory, Watches } from "./watches.ts";

/** To delete one of these deletes data, or other people's objects. */
const holdsData = (object: Named): boolean =>
  isCrd(object) || ["/PersistentVolumeClaim", "/PersistentVolume"].includes(groupKindOf(object));

export function mayDelete(live: KubeObject, adopted = false): boolean {
  // Add-ons share them, and so may anything else.
  if (isNamespace(live)) return false;
  const { [annotations.prune]: prune, "helm.sh/resource-policy": policy } = live.metadata.annotations ?? {};
  return prune === undefined ? !adopted && !holdsData(live) && policy !== "keep" : prune === "true";
}

/** Whether it is about one object. If no answer came, to try the next would only take as long again. */
export const isRefusal = (error: unknown): error is ApiError => error instanceof ApiError && error.code !== 0;

export interface TargetOptions {
  watches: Watches;
  /** From `markOf`. */
  mark: string;
  /** The Addon on this cluster that has the mark, if there is one. */
  addonWith: (mark: string) => string | undefined;
}

/** One Addon's hands on one cluster, for one pass. */
export class Target {
  readonly client: Client;
  readonly catalog: Catalog;
  readonly mark: string;
  readonly memory: Memory;
  /** Kinds whose CRDs are established, which discovery may not list for another moment. */
  established: Kind<KubeObject>[] = [];
  readonly #options: TargetOptions;

  constructor(options: TargetOptions, memory: Memory) {
    this.#options = options;
    this.client = options.watches.client;
    this.catalog = new Catalog(this.client);
    this.mark = options.mark;
    this.memory = memory;
  }

  async kindOf(object: Named): Promise<Kind<Live>> {
    const kind = (await this.catalog.find(object)) ?? this.established.find((each) => isKindOf(object, each));
    if (kind) return kind;
    const why = `The cluster no longer serves ${object.kind} in ${object.apiVersion}.`;
    throw new Obstacle(
      "KindNotServed",
      `${why} Put its CRD back, or bring the source up to date. For a chart, set ${annotations.reapply} on the Addon.`,
      { retry: true },
    );
  }

  /** From now on, a change to it leads to a pass. */
  follow(kind: Kind<KubeObject>, object: Named): Promise<KubeObject | undefined> {
    return this.#options.watches.follow(this.memory, kind, object);
  }

  isMine(live: KubeObject): boolean {
    return isNamespace(live) || live.metadata.labels?.[addonLabel] === this.mark;
  }

  /** Two Addons that both had an object would overwrite, and then prune, each other's. */
  refuseRivals(live: KubeObject | undefined): void {
    const mark = live?.metadata.labels?.[addonLabel];
    const rival = live && mark !== undefined && !this.isMine(live) && this.#options.addonWith(mark);
    if (!rival) return;
    throw new Obstacle(
      "OwnedByAnother",
      `${describeObject(live)} belongs to Addon ${rival}. Remove it from one of the two.`,
      { retry: true },
    );
  }

  apply(kind: Kind<Live>, object: Manifest, extra: Record<string, string> = {}): Promise<Live> {
    const { labels, annotations: own } = object.metadata;
    const marked = isNamespace(object) ? labels : { ...labels, [addonLabel]: this.mark };
    const metadata = { ...object.metadata, labels: marked, annotations: { ...own, ...extra } };
    return this.client.apply(kind, { ...object, metadata }, { manager: `ingot-addon/${this.mark}` });
  }

  async disown(kind: Kind<Live>, live: Live): Promise<void> {
    if (!isNamespace(live)) await this.client.patch(kind, live, { metadata: { labels: { [addonLabel]: null } } });
  }
}
