# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  # It patches only to fill in the hardware of a Server that has none.
  - { apiGroups: [metal.sidero.dev], resources: [servers], verbs: [get, list, watch, patch] }
  - { apiGroups: [metal.sidero.dev], resources: [servers/status], verbs: [patch] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings], verbs: [get, list, watch] }
  # To name the ISO of a Server that boots from virtual media.
  - { apiGroups: [metal.sidero.dev], resources: [environments, serverclasses], verbs: [get] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
  # A Server may name its BMC's login in any namespace.
  - { apiGroups: [""], resources: [secrets], verbs: [get] }
namespace:
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, create, patch, delete] }
defaultNamespace:
  # Where Kubernetes keeps the Events of cluster-scoped objects.
  - { apiGroups: [""], resources: [events], verbs: [create, patch] }
