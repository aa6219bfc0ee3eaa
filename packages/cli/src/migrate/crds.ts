import { controllerService, crdsWith, type Crd } from "@ingot/api";
import { customResourceDefinitions, sameJson, type Client, type Operation, retryingConflicts } from "@ingot/kube";
import type { SavedObject } from "./backup.ts";
import type { LiveCrd } from "./kinds.ts";
import { convertsWithSidero } from "./survey.ts";

interface Release {
  release: string;
  namespace: string;
}

type Strings = Record<string, string>;

export const releaseAnnotation = "meta.helm.sh/release-name";
const providerLabel = "cluster.x-k8s.io/provider";
/** `clusterctl delete` takes whatever has this as its provider label. */
const clusterctlsName = "infrastructure-sidero";
const caInjection = /^(cert-manager\.io|certmanager\.k8s\.io)\/inject-/;

/** As in the chart. A GitOps tool that installed Sidero would otherwise prune the CRDs with it. */
const keepAnnotations = {
  "helm.sh/resource-policy": "keep",
  "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
  "kustomize.toolkit.fluxcd.io/prune": "disabled",
};

export const isIngots = (crd: LiveCrd): boolean =>
  crd.spec.names.categories?.includes("ingot") === true && !convertsWithSidero(crd);

function without(strings: Strings | undefined, isDropped: (key: string) => boolean): Strings {
  return Object.fromEntries(Object.entries(strings ?? {}).filter(([key]) => !isDropped(key)));
}

function hasSiderosMarks({ metadata: { labels, annotations = {} } }: LiveCrd): boolean {
  return labels?.[providerLabel] === clusterctlsName || Object.keys(annotations).some((key) => caInjection.test(key));
}

/** What an Ingot that is installed already has set up, its conversion webhook and its Helm release, is left alone. */
const isDone = (crd: LiveCrd): boolean =>
  isIngots(crd) && !hasSiderosMarks(crd) && crd.metadata.annotations?.[releaseAnnotation] !== undefined;

export function crdChanges(live: readonly LiveCrd[], { release, namespace }: Release): string[] {
  return crdsWith(controllerService(namespace)).flatMap(({ metadata: { name } }) => {
    const crd = live.find(({ metadata }) => metadata.name === name);
    if (crd && isDone(crd)) return [];
    const owner = `Helm release ${namespace}/${release}`;
    if (!crd) return `Create CRD ${name}, for ${owner}.`;
    if (isIngots(crd)) return `Take CRD ${name} from clusterctl and cert-manager, for Helm.`;
    return `Replace CRD ${name} and its conversion, and take it from clusterctl and cert-manager for ${owner}.`;
  });
}

function replace(kube: Client, crd: LiveCrd, fields: Record<string, unknown>): Promise<LiveCrd> {
  const operations = Object.entries(fields).map(([path, value]): Operation => ({ op: "add", path, value }));
  const { uid, labels = null, annotations = null } = crd.metadata;
  return kube.jsonPatch(customResourceDefinitions, crd, [
    { op: "test", path: "/metadata/uid", value: uid },
    { op: "test", path: "/metadata/labels", value: labels },
    { op: "test", path: "/metadata/annotations", value: annotations },
    ...operations,
  ]);
}

/**
 * Helm applies on the server, and fails on a field that another manager has set. An empty list would give every field
 * to a manager called before-first-apply, so the list keeps one entry, which claims nothing that will change.
 */
const onlyHelmManages = [
  {
    manager: "helm",
    operation: "Apply",
    apiVersion: "apiextensions.k8s.io/v1",
    fieldsType: "FieldsV1",
    fieldsV1: { "f:spec": { "f:group": {} } },
  },
];

async function installCrd(kube: Client, wanted: Crd, { release, namespace }: Release): Promise<void> {
  let crd: LiveCrd =
    (await kube.get(customResourceDefinitions, wanted.metadata.name)) ??
    (await kube.create(customResourceDefinitions, wanted as unknown as LiveCrd));
  if (isDone(crd)) return;

  const wasIngots = isIngots(crd);
  if (!wasIngots || hasSiderosMarks(crd)) {
    // One write, or cert-manager would put Sidero's CA into the new conversion.
    const isSideros = (key: string): boolean =>
      caInjection.test(key) || (!wasIngots && /^meta\.helm\.sh\/|\/last-applied-configuration$/.test(key));
    crd = await replace(kube, crd, {
      "/metadata/labels": {
        ...without(crd.metadata.labels, (key) => key === providerLabel),
        ...wanted.metadata.labels,
      },
      "/metadata/annotations": { ...without(crd.metadata.annotations, isSideros), ...keepAnnotations },
      ...(!wasIngots && { "/spec": wanted.spec }),
    });
  }
  if (isDone(crd)) return;
  // A write of its own, since each write makes its author the manager of what it changes.
  await replace(kube, crd, {
    "/metadata/labels": { ...crd.metadata.labels, "app.kubernetes.io/managed-by": "Helm" },
    "/metadata/annotations": {
      ...crd.metadata.annotations,
      ...keepAnnotations,
      [releaseAnnotation]: release,
      "meta.helm.sh/release-namespace": namespace,
    },
    "/metadata/managedFields": onlyHelmManages,
  });
}

/** CRDs are changed in place: deleting one would delete every object of its kind. */
export async function installCrds(kube: Client, release: Release): Promise<void> {
  for (const crd of crdsWith(controllerService(release.namespace))) {
    await retryingConflicts(() => installCrd(kube, crd, release));
  }
}

export function restoreCrd(kube: Client, saved: SavedObject): Promise<void> {
  const { name, labels = {}, annotations = {} } = saved.metadata;
  return retryingConflicts(async () => {
    const crd = await kube.get(customResourceDefinitions, name);
    if (!crd) throw new Error(`CRD ${name} has been deleted. Restore it and its objects from a backup.`);
    const live = [crd.spec, crd.metadata.labels ?? {}, crd.metadata.annotations ?? {}];
    if (sameJson(live, [saved.spec, labels, annotations])) return;
    await replace(kube, crd, { "/spec": saved.spec, "/metadata/labels": labels, "/metadata/annotations": annotations });
  });
}
