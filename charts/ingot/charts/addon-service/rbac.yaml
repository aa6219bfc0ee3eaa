# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [ingot.dev], resources: [addons], verbs: [get, list, watch, patch] }
  - { apiGroups: [ingot.dev], resources: [clusteraddons], verbs: [get, list, watch, create, delete] }
  - {
      apiGroups: [ingot.dev],
      resources: [addons/status, clusteraddons/status, addoncompliances/status],
      verbs: [patch],
    }
  - {
      apiGroups: [ingot.dev],
      resources: [addoncompliances, managedclusters, tenantcontrolplanes],
      verbs: [get, list, watch],
    }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
  - { apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [get, list, watch] }
  # Sources, policies and kubeconfigs can be in any namespace.
  - { apiGroups: [""], resources: [configmaps, secrets], verbs: [get, list, watch] }
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories, ocirepositories, buckets, helmcharts]
    verbs: [get, list, watch]
  - { apiGroups: [""], resources: [events], verbs: [create, patch] }
  # To tell the deletion of an Addon from that of its namespace or CRD, and to see Flux and Cluster API arrive.
  - { apiGroups: [""], resources: [namespaces], verbs: [get] }
  - { apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch] }
namespace:
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [ingot-addon-service]
    verbs: [get, patch]
