import type { Manifest } from "@ingot/policy";

/** Kubernetes' own cluster-scoped kinds, by group. */
const builtIn: Record<string, string[]> = {
  "": ["ComponentStatus", "Namespace", "Node", "PersistentVolume"],
  "admissionregistration.k8s.io": [
    ...["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration"],
    ...["ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration"],
  ],
  "apiextensions.k8s.io": ["CustomResourceDefinition"],
  "apiregistration.k8s.io": ["APIService"],
  "authentication.k8s.io": ["SelfSubjectReview", "TokenReview"],
  "authorization.k8s.io": ["SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview"],
  "certificates.k8s.io": ["CertificateSigningRequest", "ClusterTrustBundle"],
  "flowcontrol.apiserver.k8s.io": ["FlowSchema", "PriorityLevelConfiguration"],
  "internal.apiserver.k8s.io": ["StorageVersion"],
  "networking.k8s.io": ["IngressClass", "IPAddress", "ServiceCIDR"],
  "node.k8s.io": ["RuntimeClass"],
  policy: ["PodSecurityPolicy"],
  "rbac.authorization.k8s.io": ["ClusterRole", "ClusterRoleBinding"],
  "resource.k8s.io": ["DeviceClass", "DeviceTaintRule", "ResourceSlice"],
  "scheduling.k8s.io": ["PriorityClass"],
  "storage.k8s.io": ["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"],
  "storagemigration.k8s.io": ["StorageVersionMigration"],
};

const groupKindOf = ({ apiVersion, kind }: Manifest): string => `${apiVersion.split("/").at(-2) ?? ""}/${kind}`;

function clusterKindDefinedBy(object: Manifest): string[] {
  if (groupKindOf(object) !== "apiextensions.k8s.io/CustomResourceDefinition") return [];
  const { scope, group, names } = (object.spec ?? {}) as {
    scope?: unknown;
    group?: unknown;
    names?: { kind?: unknown };
  };
  const kind = names?.kind;
  return scope === "Cluster" && typeof group === "string" && typeof kind === "string" ? [`${group}/${kind}`] : [];
}

/** Gives the namespace to objects that lack one. With no cluster to ask, an unknown kind counts as namespaced. */
export function inNamespace(objects: Manifest[], namespace: string): Manifest[] {
  const clusterScoped = new Set([
    ...Object.entries(builtIn).flatMap(([group, kinds]) => kinds.map((kind) => `${group}/${kind}`)),
    ...objects.flatMap(clusterKindDefinedBy),
  ]);
  return objects.map((object) =>
    object.metadata.namespace || clusterScoped.has(groupKindOf(object))
      ? object
      : { ...object, metadata: { ...object.metadata, namespace } },
  );
}
