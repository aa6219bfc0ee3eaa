{{- $ports := list (dict "name" "nats" "protocol" "TCP" "containerPort" 4222 "port" 4222) }}
{{- $config := include "ingot.nats.config" . }}
{{- $secret := include "ingot.nats.authSecret" . }}
{{- $persistence := .Values.persistence }}
apiVersion: v1
kind: ServiceAccount
{{ include "ingot.metadata" (dict "root" .) }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
{{ include "ingot.metadata" (dict "root" .) }}
data:
  nats.conf: | {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "ingot.metadata" (dict "root" . "annotations" .Values.annotations) }}
spec:
  replicas: 1
  serviceName: ingot-nats
  {{- /* OrderedReady would never replace a pod that cannot start, even after its values are mended. */}}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "ingot.selector" . | nindent 6 }}
  template:
    {{- include "ingot.pod.metadata" (dict "root" . "checksum" $config) | nindent 4 }}
    spec:
      {{- include "ingot.pod.spec" . | nindent 6 }}
      containers:
        - {{ include "ingot.container" (dict "root" . "ports" $ports "healthPort" 8222 "readyPath" "/healthz") | indent 10 | trim }}
          image: {{ include "ingot.image" (dict "root" . "registry" "" "tag" "") | quote }}
          command: [nats-server]
          args: [--config, /etc/ingot-nats/nats.conf]
          env:
            - name: NATS_USER
              valueFrom:
                secretKeyRef: { name: {{ quote $secret }}, key: user }
            - name: NATS_PASSWORD
              valueFrom:
                secretKeyRef: { name: {{ quote $secret }}, key: password }
            {{- /* NATS parses a variable as configuration, so a bare password could be read as a number. */}}
            - { name: QUOTED_USER, value: "'$(NATS_USER)'" }
            - { name: QUOTED_PASSWORD, value: "'$(NATS_PASSWORD)'" }
            {{- with .Values.env }}{{ toYaml . | nindent 12 }}{{ end }}
          volumeMounts:
            - { name: config, mountPath: /etc/ingot-nats, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - name: config
          configMap: { name: ingot-nats }
        {{- if not $persistence.enabled }}
        - name: data
          emptyDir: {}
        {{- end }}
  {{- if $persistence.enabled }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $persistence.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote $persistence.size }} }
  {{- end }}
{{ include "ingot.kubernetesService" (dict "root" . "ports" $ports "service" (dict "spec" (dict "type" "ClusterIP"))) }}
{{ include "ingot.networkPolicy" (dict "root" . "ports" $ports) }}
{{ include "ingot.podDisruptionBudget" . }}
