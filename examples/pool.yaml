# Three servers of class.yaml as nodes of a cluster that you have. The Image needs a kubelet: see docs/nodes.md. First:
#   kubectl create secret generic prod-kubeconfig --from-file=value=admin.conf
apiVersion: ingot.dev/v1alpha1
kind: ManagedCluster
metadata:
  name: prod
spec:
  kubeconfigSecretRef: { name: prod-kubeconfig }
---
apiVersion: ingot.dev/v1alpha1
kind: NodePool
metadata:
  name: workers
spec:
  replicas: 3
  clusterRef: { name: prod }
  serverClassRef: { name: workers }
  imageRef: { name: debian }
  labels: { node-role.kubernetes.io/worker: "" }
