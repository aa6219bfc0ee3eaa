# The chart renders these rules, and the demo and the tests run the service under them.
# It only reads. Changes, and BMCs' logins, go by the token of the person who asks.
cluster:
  - { apiGroups: [metal.sidero.dev], resources: [servers, serverclasses, environments], verbs: [get, list, watch] }
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [serverbindings, metalmachines]
    verbs: [get, list, watch]
  - apiGroups: [ingot.dev]
    resources:
      - serverclaims
      - images
      - managedclusters
      - tenantcontrolplanes
      - nodepools
      - addons
      - clusteraddons
      - addoncompliances
    verbs: [get, list, watch]
  - { apiGroups: [ingot.dev], resources: [debuggingconfigurations], verbs: [list, watch] }
