# The rules of the ClusterRoles for people, by name. The chart binds them to nobody.
ingot-viewer:
  - &sidero
    apiGroups: [metal.sidero.dev]
    resources: [servers, serverclasses, environments]
    verbs: [get, list, watch]
  - &clusterApi
    apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [serverbindings, metalmachines]
    verbs: [get, list, watch]
  - &ingot
    apiGroups: [ingot.dev]
    resources:
      - serverclaims
      - images
      - subnets
      - subnetaddresses
      - managedclusters
      - tenantcontrolplanes
      - nodepools
      - addons
      - clusteraddons
      - addoncompliances
    verbs: [get, list, watch]
  # By this the ingot command finds the installation.
  - &endpoints { apiGroups: [""], resources: [configmaps], resourceNames: [ingot-endpoints], verbs: [get] }
  # The API server serves neither this nor servers/console. The console asks it whether a person has them.
  - &logs { apiGroups: [metal.sidero.dev], resources: [servers/log], verbs: [get] }
ingot-operator:
  - *sidero
  - *clusterApi
  - *ingot
  - *endpoints
  - *logs
  - { apiGroups: [metal.sidero.dev], resources: [servers], verbs: [create, patch] }
  - { apiGroups: [metal.sidero.dev], resources: [servers/console], verbs: [create] }
  - { apiGroups: [ingot.dev], resources: [serverclaims], verbs: [create, delete] }
  # Grants nothing. It puts its holder under the admission policies ingot-own-bmc-logins and ingot-own-configs.
  - { apiGroups: [people.ingot.dev], resources: [own-secrets], verbs: [use] }
# For a RoleBinding in the namespace of the BMCs' logins, and never for a ClusterRoleBinding.
ingot-bmc-logins:
  - { apiGroups: [""], resources: [secrets], verbs: [get, create, patch] }
