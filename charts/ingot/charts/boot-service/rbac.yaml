# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [metal.sidero.dev], resources: [servers, serverclasses], verbs: [list, watch] }
  - { apiGroups: [metal.sidero.dev], resources: [environments], verbs: [get, list, watch] }
  - { apiGroups: [metal.sidero.dev], resources: [environments/status], verbs: [patch] }
  - { apiGroups: [ingot.dev], resources: [images], verbs: [get, list, watch] }
  - { apiGroups: [ingot.dev], resources: [images/status], verbs: [patch] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings], verbs: [list, watch] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations, subnets, subnetaddresses], verbs: [list, watch] }
  - { apiGroups: [ingot.dev], resources: [subnetaddresses], verbs: [get, create, patch, delete] }
namespace:
  # It faces the boot network, so it reads no Secret that it can do without: no BMC login, config or TLS key.
  - { apiGroups: [""], resources: [secrets], resourceNames: [ingot-boot-keys, ingot-link], verbs: [list, watch] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [ingot-boot-service], verbs: [get, patch] }
