# The chart renders these rules, and the demo and the tests run the service under them.
cluster:
  - { apiGroups: [metal.sidero.dev], resources: [servers], verbs: [get, list, watch, create, patch] }
  - { apiGroups: [infrastructure.cluster.x-k8s.io], resources: [serverbindings], verbs: [get, list, watch] }
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
  # To join a machine to its claim's cluster, whose kubeconfig may be in any namespace.
  - { apiGroups: [ingot.dev], resources: [serverclaims, managedclusters, tenantcontrolplanes], verbs: [get] }
  - { apiGroups: [""], resources: [secrets], verbs: [get] }
namespace:
  # The TPM makers' CAs.
  - { apiGroups: [""], resources: [configmaps], verbs: [get] }
  - {
      apiGroups: [""],
      resources: [secrets],
      resourceNames: [ingot-boot-keys, ingot-agent-api-tls],
      verbs: [list, watch],
    }
bmcSecrets:
  - { apiGroups: [""], resources: [secrets], verbs: [create, patch] }
