# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [metal.sidero.dev], resources: [servers], verbs: [get, list, watch, patch] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings], verbs: [get, list, watch, patch] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings/status], verbs: [patch] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [metalmachines], verbs: [list, watch] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
namespace:
  # It is made by server-side apply, the one way of creating that a name can restrict.
  - { apiGroups: [""], resources: [secrets], resourceNames: [ingot-link], verbs: [list, watch, create, patch] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [ingot-link-service], verbs: [get, patch] }
defaultNamespace:
  - { apiGroups: [""], resources: [secrets], resourceNames: [siderolink], verbs: [list, watch] }
  - { apiGroups: [""], resources: [secrets], verbs: [create] }
