{{- /* Cluster API's core controller gains these rights by the label. Without Cluster API, nobody does. */ -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "ingot.metadata" (dict "root" . "name" "ingot-for-cluster-api" "clusterScoped" true "labels" (dict "cluster.x-k8s.io/aggregate-to-manager" "true")) }}
rules:
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [metalclusters, metalmachines, metalmachinetemplates]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [ingot.dev]
    resources: [tenantcontrolplanes]
    verbs: [get, list, watch, create, update, patch, delete]
