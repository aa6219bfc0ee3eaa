import type { Kind, KubeObject } from "@ingot/api";
import { refusal, type Status } from "./errors.ts";
import { collectionPath, tidy } from "./objects.ts";
import type { Selection } from "./selectors.ts";
import type { Request, Transport } from "./transport.ts";

export interface ListOptions extends Selection {
  pageSize?: number;
  /** The items have nothing but their metadata. */
  metadataOnly?: boolean;
}

const metadataList = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

interface Page<T> {
  items: T[];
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
  const limit = String(options.pageSize ?? 500);
  for (let next: string | undefined; ;) {
    const page = await transport.json<Page<T>>({
      ...request("list", kind, options, { limit, continue: next }),
      accept: options.metadataOnly ? metadataList : undefined,
      signal,
    });
    for (const item of page.items) items.push(keep(tidy(kind, item)));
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
  options: Selection & { resourceVersion: string; seconds: number },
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
    signal,
  })) {
    if (event.type === "ERROR") throw refusal(watching, event.object.code ?? 500, event.object);
    yield { type: event.type, object: tidy(kind, event.object) };
  }
}
