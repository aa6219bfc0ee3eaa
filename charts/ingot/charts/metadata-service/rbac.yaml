# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [metal.sidero.dev], resources: [servers], verbs: [get, patch] }
  - { apiGroups: [metal.sidero.dev], resources: [serverclasses], verbs: [get] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings], verbs: [get] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings/status], verbs: [patch] }
  - { apiGroups: [ingot.dev], resources: [serverclaims], verbs: [get] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
  # A claim, and so its config, may be in any namespace.
  - { apiGroups: [""], resources: [secrets], verbs: [get] }
namespace:
  - { apiGroups: [""], resources: [secrets], resourceNames: [ingot-boot-keys], verbs: [list, watch] }
