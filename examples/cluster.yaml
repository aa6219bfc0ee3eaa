apiVersion: ingot.dev/v1alpha1
kind: TenantControlPlane
metadata: { name: shop, labels: { env: prod } }
spec:
  kubernetes: { version: v1.34.3 }
  controlPlane: { service: { serviceType: LoadBalancer } }
  networkProfile: { podCidr: 10.245.0.0/16, serviceCidr: 10.97.0.0/16 }
  addons: { coreDNS: {}, kubeProxy: {} }
---
apiVersion: ingot.dev/v1alpha1
kind: NodePool
metadata: { name: shop }
spec:
  replicas: 1
  clusterRef: { kind: TenantControlPlane, name: shop }
  serverClassRef: { name: any }
  imageRef: { name: debian }
---
apiVersion: ingot.dev/v1alpha1
kind: AddonCompliance
metadata: { name: pinned-images }
spec:
  clusterSelector: env=prod
  celValidationRefs: [{ kind: ConfigMap, namespace: default, name: pinned-images }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: pinned-images, namespace: default }
data:
  rule.cel: |
    // Give every image a version, such as :v1.2.3.
    !has(object.spec) || !has(object.spec.template) || [object.spec.template.spec].all(pod,
      (pod.containers + pod.?initContainers.orValue([])).all(each, each.image.matches(":v?[0-9][^/]*$")))
---
apiVersion: ingot.dev/v1alpha1
kind: Addon
metadata: { name: network }
spec:
  clusterSelector: env=prod
  complianceRefs: [{ name: pinned-images }]
  manifests: [{ kind: ConfigMap, name: flannel }]
  targetNamespace: kube-system
  values: { daemon: "flannel/flannel:v0.27.4", plugin: "flannel/flannel-cni-plugin:v1.8.0-flannel1" }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: flannel }
data:
  flannel.yaml: |
    { apiVersion: v1, kind: ServiceAccount, metadata: { name: flannel } }
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: { name: flannel }
    rules:
      - { apiGroups: [""], resources: [nodes], verbs: [get, list, watch] }
      - { apiGroups: [""], resources: [nodes/status], verbs: [patch] }
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: { name: flannel }
    roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flannel }
    subjects: [{ kind: ServiceAccount, namespace: kube-system, name: flannel }]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: { name: flannel }
    data:
      net-conf.json: '{"Network": "${cluster.podRange}", "Backend": {"Type": "vxlan"}}'
      pods.conflist: '{"name": "pods", "cniVersion": "0.3.1", "plugins": [{"type": "flannel", "delegate": {"isDefaultGateway": true, "hairpinMode": true}}]}'
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: flannel }
    spec:
      selector: { matchLabels: { app: flannel } }
      template:
        metadata: { labels: { app: flannel } }
        spec:
          hostNetwork: true
          serviceAccountName: flannel
          priorityClassName: system-node-critical
          tolerations: [{ operator: Exists }]
          initContainers:
            - name: plugin
              image: ${values.plugin}
              command: [cp, -f, /flannel, /plugins/]
              volumeMounts: [{ name: plugins, mountPath: /plugins }]
            - name: network
              image: ${values.daemon}
              command: [cp, -f, /settings/pods.conflist, /networks/]
              volumeMounts: [{ name: settings, mountPath: /settings }, { name: networks, mountPath: /networks }]
          containers:
            - name: daemon
              image: ${values.daemon}
              command: [/opt/bin/flanneld, --kube-subnet-mgr, --ip-masq, --net-config-path=/settings/net-conf.json]
              env: [{ name: NODE_NAME, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }]
              securityContext: { capabilities: { add: [NET_ADMIN, NET_RAW] } }
              volumeMounts: [{ name: settings, mountPath: /settings }, { name: state, mountPath: /run/flannel }]
          volumes:
            - { name: settings, configMap: { name: flannel } }
            - { name: plugins, hostPath: { path: /opt/cni/bin } }
            - { name: networks, hostPath: { path: /etc/cni/net.d } }
            - { name: state, hostPath: { path: /run/flannel } }
