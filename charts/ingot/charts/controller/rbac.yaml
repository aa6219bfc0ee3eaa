# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [metal.sidero.dev], resources: [servers], verbs: [get, list, watch, patch] }
  - { apiGroups: [metal.sidero.dev], resources: [serverclasses], verbs: [get, list, watch, create, patch] }
  - { apiGroups: [metal.sidero.dev], resources: [environments], verbs: [list, watch, create] }
  - { apiGroups: [metal.sidero.dev], resources: [servers/status, serverclasses/status], verbs: [patch] }
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [serverbindings]
    verbs: [get, list, watch, create, patch, delete]
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings/status], verbs: [patch] }
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [metalclusters, metalmachines]
    verbs: [get, list, watch, patch]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [metalclusters/status, metalmachines/status]
    verbs: [patch]
  - { apiGroups: [cluster.x-k8s.io], resources: [clusters, machines], verbs: [get, list, watch] }
  - { apiGroups: [ingot.dev], resources: [serverclaims], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [ingot.dev], resources: [nodepools], verbs: [get, list, watch, patch] }
  - { apiGroups: [ingot.dev], resources: [managedclusters, tenantcontrolplanes], verbs: [get, list, watch] }
  - { apiGroups: [ingot.dev], resources: [datastores], verbs: [list] }
  - { apiGroups: [ingot.dev], resources: [nodepools/status, managedclusters/status], verbs: [patch] }
  - { apiGroups: [ingot.dev], resources: [serverclaims/status, debuggingconfigurations/status], verbs: [patch] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
  - { apiGroups: [ingot.dev], resources: [images, subnets], verbs: [get, list, watch] }
  - { apiGroups: [ingot.dev], resources: [subnetaddresses], verbs: [list, watch, create, patch, delete] }
  - { apiGroups: [ingot.dev], resources: [subnets/status, subnetaddresses/status], verbs: [patch] }
  # To see that a claim's config exists, before a server is tied up for it, and to reach workload clusters.
  - { apiGroups: [""], resources: [secrets], verbs: [get] }
  # To tell a release from the deletion of a claim's namespace or CRD.
  - { apiGroups: [""], resources: [namespaces], verbs: [get] }
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - serverclaims.ingot.dev
      - nodepools.ingot.dev
      - metalmachines.infrastructure.cluster.x-k8s.io
      - clusters.cluster.x-k8s.io
      - machines.cluster.x-k8s.io
    verbs: [get]
  - { apiGroups: [""], resources: [events], verbs: [create, patch] }
  # To keep caBundle current.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    resourceNames: [ingot]
    verbs: [list, watch, patch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - servers.metal.sidero.dev
      - serverclasses.metal.sidero.dev
      - environments.metal.sidero.dev
      - metalclusters.infrastructure.cluster.x-k8s.io
      - metalmachines.infrastructure.cluster.x-k8s.io
      - metalmachinetemplates.infrastructure.cluster.x-k8s.io
    verbs: [list, watch, patch]
namespace:
  # Kubernetes cannot limit create by name.
  - { apiGroups: [""], resources: [secrets], verbs: [create] }
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [ingot-boot-keys, ingot-agent-api-tls, ingot-webhook-tls]
    verbs: [list, watch, patch]
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [ingot-controller], verbs: [get, patch] }
