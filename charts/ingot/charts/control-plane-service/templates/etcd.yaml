{{- if .Values.etcd.enabled }}
{{- $etcd := .Values.etcd }}
{{- /* The shared templates go by the chart's name and its values, which are here those of etcd. */}}
{{- $global := merge (dict "imageRegistry" (include "ingot.kubernetesRegistry" .)) .Values.global }}
{{- $values := merge (dict "global" $global) $etcd (pick .Values "podSecurityContext") }}
{{- $root := dict "Chart" (dict "Name" "etcd" "AppVersion" .Chart.AppVersion) "Release" .Release "Values" $values }}
{{- $host := printf "$(POD_NAME).ingot-etcd.%s.svc" .Release.Namespace }}
{{- with lookup "apps/v1" "StatefulSet" .Release.Namespace "ingot-etcd" }}
{{- if not (has (int .spec.replicas) (list 0 (int $etcd.replicas))) }}
{{- fail (printf "etcd has %d members, which cannot change: set control-plane-service.etcd.replicas back" (int .spec.replicas)) }}
{{- end }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
{{ include "ingot.metadata" (dict "root" $root) }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Service
{{ include "ingot.metadata" (dict "root" $root) }}
spec:
  clusterIP: None
  {{- /* No member is ready until they have found each other. */}}
  publishNotReadyAddresses: true
  selector: {{- include "ingot.selector" $root | nindent 4 }}
  ports:
    - { name: client, port: 2379 }
    - { name: peer, port: 2380 }
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "ingot.metadata" (dict "root" $root) }}
spec:
  replicas: {{ int $etcd.replicas }}
  serviceName: ingot-etcd
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "ingot.selector" $root | nindent 6 }}
  template:
    {{- include "ingot.pod.metadata" (dict "root" $root) | nindent 4 }}
    spec:
      {{- include "ingot.pod.spec" $root | nindent 6 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "ingot.selector" $root | nindent 14 }}
      containers:
        - name: etcd
          image: {{ include "ingot.image" (dict "root" $root "registry" "" "tag" "") | quote }}
          imagePullPolicy: {{ .Values.global.imagePullPolicy }}
          command: [etcd]
          args:
            - --name=$(POD_NAME)
            - --data-dir=/data/etcd
            - --initial-cluster={{ include "ingot.etcd.members" (dict "root" . "port" 2380 "asPeers" true) }}
            - --initial-advertise-peer-urls=https://{{ $host }}:2380
            - --advertise-client-urls=https://{{ $host }}:2379
            - --listen-peer-urls=https://0.0.0.0:2380
            - --listen-client-urls=https://0.0.0.0:2379
            - --listen-metrics-urls=http://0.0.0.0:2381
            {{- range list "" "peer-" }}
            - --{{ . }}client-cert-auth
            - --{{ . }}trusted-ca-file=/tls/ca.crt
            - --{{ . }}cert-file=/tls/tls.crt
            - --{{ . }}key-file=/tls/tls.key
            {{- end }}
            {{- /* Tenants have certificates of the same CA, and a peer is asked for no user. */}}
            - --peer-cert-allowed-cn=ingot:etcd
            - --enable-grpc-gateway=false
            - --auto-compaction-retention=5m
            - --quota-backend-bytes=8589934592
            - --snapshot-count=10000
            {{- range $etcd.extraArgs }}
            - {{ replace "$" "$$" . | quote }}
            {{- end }}
          env:
            - name: POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
          ports:
            - { name: client, containerPort: 2379 }
            - { name: peer, containerPort: 2380 }
            - { name: metrics, containerPort: 2381 }
          readinessProbe:
            httpGet: { path: /health, port: metrics }
            periodSeconds: 3
            timeoutSeconds: 5
          resources: {{- toYaml $etcd.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tls, mountPath: /tls, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        {{- /* control-plane-service makes it. */}}
        - name: tls
          secret: { secretName: ingot-etcd-tls }
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $etcd.persistence.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote $etcd.persistence.size }} }
{{ include "ingot.podDisruptionBudget" $root }}
{{- end }}
