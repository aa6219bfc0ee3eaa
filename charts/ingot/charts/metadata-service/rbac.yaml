# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [metal.sidero.dev], resources: [servers], verbs: [get, list, watch, patch] }
  - { apiGroups: [metal.sidero.dev], resources: [serverclasses], verbs: [get] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings, metalmachines], verbs: [get] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings/status], verbs: [patch] }
  - { apiGroups: [cluster.x-k8s.io], resources: [machines], verbs: [get] }
  - { apiGroups: [ingot.dev], resources: [serverclaims], verbs: [get] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
  # For the reservation of a machine that boots from virtual media.
  - { apiGroups: [ingot.dev], resources: [subnets], verbs: [list] }
  # A claim or a Machine, and so its config, may be in any namespace.
  - { apiGroups: [""], resources: [secrets], verbs: [get] }
namespace:
  - { apiGroups: [""], resources: [secrets], resourceNames: [ingot-boot-keys, ingot-link], verbs: [list, watch] }
