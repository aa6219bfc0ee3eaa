import type { Kind, KubeObject } from "@ingot/api";
import { ApiError, refusal, type Status } from "./errors.ts";
import { collectionPath, tidy } from "./objects.ts";
import type { Selection } from "./selectors.ts";
import type { Request, Transport } from "./transport.ts";

export interface ListOptions extends Selection {
  pageSize?: number;
  /** The items have nothing but their metadata. */
  metadataOnly?: boolean;
  /** The API server may answer from its memory, which is quicker and may be behind. */
  mayBeStale?: boolean;
}

const metadataList = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
const metadataEvent = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";

/** How often one list asks again for a page that timed out. */
const pageRetries = 3;

interface Page<T> {
  /** Null in an empty list of metadata. */
  items: T[] | null;
  metadata: { resourceVersion: string; continue?: string };
}

interface WatchEvent<T> {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: T;
}

function request(verb: string, kind: Kind<KubeObject>, selection: Selection, query: Request["query"]): Request {
  const { namespace, labelSelector, fieldSelector } = selection;
  return {
    what: `${verb} ${kind.plural}`,
    method: "GET",
    resource: kind.plural,
    path: collectionPath(kind, namespace),
    query: { labelSelector, fieldSelector, ...query },
  };
}

/** One consistent snapshot, fetched in pages. What `keep` makes of an item is kept in its place. */
export async function list<T extends KubeObject>(
  transport: Transport,
  kind: Kind<T>,
  options: ListOptions,
  signal?: AbortSignal,
  keep: (item: T) => T = (item) => item,
): Promise<{ items: T[]; resourceVersion: string }> {
  const items: T[] = [];
  const accept = options.metadataOnly ? metadataList : undefined;
  let retries = 0;
  for (let next: string | undefined; ;) {
    const limit = String(Math.ceil((options.pageSize ?? 500) / 2 ** retries));
    const query = { limit, continue: next, resourceVersion: options.mayBeStale && !next ? "0" : undefined };
    let page: Page<T>;
    try {
      page = await transport.json({ ...request("list", kind, options, query), accept, signal });
    } catch (error) {
      // To begin again would give a busy API server all the earlier pages to make a second time.
      if (next && error instanceof ApiError && error.reason === "Timeout" && retries++ < pageRetries) continue;
      throw error;
    }
    for (const item of page.items ?? []) items.push(keep(tidy(kind, item)));
    next = page.metadata.continue;
    if (!next) return { items, resourceVersion: page.metadata.resourceVersion };
  }
}

/** The version that a list would have now. */
export async function currentVersion(
  transport: Transport,
  kind: Kind<KubeObject>,
  selection: Selection,
  signal: AbortSignal,
): Promise<string> {
  const asking = { ...request("list", kind, selection, { limit: "1" }), accept: metadataList, signal };
  return (await transport.json<Page<KubeObject>>(asking)).metadata.resourceVersion;
}

/** Changes after a version, until the API server ends the watch after `seconds`. */
export async function* watch<T extends KubeObject>(
  transport: Transport,
  kind: Kind<T>,
  options: ListOptions & { resourceVersion: string; seconds: number },
  signal: AbortSignal,
): AsyncGenerator<WatchEvent<T>> {
  const watching = request("watch", kind, options, {
    watch: "true",
    allowWatchBookmarks: "true",
    resourceVersion: options.resourceVersion,
    timeoutSeconds: String(options.seconds),
  });
  for await (const event of transport.stream<WatchEvent<T> | { type: "ERROR"; object: Status }>({
    ...watching,
    accept: options.metadataOnly ? metadataEvent : undefined,
    signal,
  })) {
    if (event.type === "ERROR") throw refusal(watching, event.object.code ?? 500, event.object);
    yield { type: event.type, object: tidy(kind, event.object) };
  }
}
