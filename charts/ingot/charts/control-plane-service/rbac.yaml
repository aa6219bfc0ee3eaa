# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [ingot.dev], resources: [tenantcontrolplanes], verbs: [get, list, watch, patch] }
  - { apiGroups: [ingot.dev], resources: [datastores], verbs: [get, list, watch, create, patch] }
  - { apiGroups: [ingot.dev], resources: [tenantcontrolplanes/status, datastores/status], verbs: [patch] }
  - { apiGroups: [ingot.dev], resources: [serverclaims], verbs: [list] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
  - { apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [get, list, watch] }
  # A tenant can be in any namespace, and so can a DataStore's Secrets.
  - { apiGroups: [""], resources: [secrets, services], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [apps], resources: [deployments], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [""], resources: [pods], verbs: [list] }
  - { apiGroups: [""], resources: [events], verbs: [create, patch] }
  # To tell the deletion of a tenant from that of its namespace or CRD.
  - { apiGroups: [""], resources: [namespaces], verbs: [get] }
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [tenantcontrolplanes.ingot.dev]
    verbs: [get]
namespace:
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [ingot-control-plane-service]
    verbs: [get, patch]
