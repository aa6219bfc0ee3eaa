import { capiClusters, capiMachines, metalClusters, metalMachines, serverBindings, serverClaims } from "@ingot/api";
import { annotations, servers, type Kind, type KubeObject } from "@ingot/api";
import { secrets, type Client } from "@ingot/kube";

export interface Copy {
  kind: Kind<KubeObject>;
  object: KubeObject & { spec?: object; status?: unknown };
}

/** Owners come before what they own. */
const kinds: Kind<KubeObject>[] = [
  servers,
  secrets,
  serverClaims,
  capiClusters("v1beta2"),
  metalClusters,
  capiMachines("v1beta2"),
  metalMachines,
];

/** The Servers, and what the namespace `default` has. Neither a move nor a backup takes bindings. */
export async function copiesOf(kube: Client): Promise<Copy[]> {
  const lists = kinds.map(async (kind) => {
    const objects = await kube.list(kind, kind.namespaced ? { namespace: "default" } : {});
    return objects.map((object) => ({ kind, object }));
  });
  return (await Promise.all(lists)).flat();
}

/** Creates the objects without status. As `clusterctl move` does, it gives their owner references the new UIDs. */
export async function createCopies(kube: Client, copies: readonly Copy[]): Promise<void> {
  const uids = new Map<string, string>();
  for (const { kind, object } of copies) {
    const { status: _, metadata, ...content } = object;
    const { name, namespace, labels, finalizers } = metadata;
    const ownerReferences = metadata.ownerReferences?.map((each) => ({ ...each, uid: uids.get(each.uid) ?? each.uid }));
    const draft = {
      ...content,
      metadata: { name, namespace, labels, annotations: metadata.annotations, finalizers, ownerReferences },
    };
    // link-service makes a Secret of its own in an empty cluster, which the copy replaces.
    const made = await (kind === secrets ? kube.apply(kind, draft) : kube.create(kind, draft));
    uids.set(metadata.uid, made.metadata.uid);
  }
}

/** As `clusterctl move` does in the old cluster: what is owned goes first, marked, and with its finalizers cut. */
export async function deleteForMove(kube: Client, copies: readonly Copy[]): Promise<void> {
  for (const { kind, object } of copies.toReversed()) {
    await kube.patch(kind, object, { metadata: { annotations: { [annotations.deletedForMove]: "" } } });
    await kube.patch(kind, object, { metadata: { finalizers: null } });
    await kube.delete(kind, object);
  }
}

/** Leaves nothing, as the loss of a cluster does. The controller must be stopped. */
export async function loseEverything(kube: Client): Promise<void> {
  const bindings = (await kube.list(serverBindings)).map((object) => ({ kind: serverBindings, object }));
  for (const { kind, object } of [...(await copiesOf(kube)), ...bindings] as Copy[]) {
    await kube.patch(kind, object, { metadata: { finalizers: null } });
    await kube.delete(kind, object);
  }
}
