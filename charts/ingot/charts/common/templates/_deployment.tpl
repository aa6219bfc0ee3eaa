{{- define "ingot.deployment" -}}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- $global := $values.global }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "ingot.metadata" (dict "root" $root "annotations" $values.annotations) }}
spec:
  {{- if and (not $values.autoscaling.enabled) (not (kindIs "invalid" $values.replicas)) }}
  replicas: {{ int $values.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "ingot.selector" $root | nindent 6 }}
  strategy:
    type: RollingUpdate
    {{- if .hostNetwork }}
    {{- /* A new pod cannot be scheduled on a node until the old one has let go of the ports. */}}
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
    {{- else }}
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
    {{- end }}
  template:
    {{- include "ingot.pod.metadata" (dict "root" $root "checksum" $global.privateCA) | nindent 4 }}
    spec:
      {{- include "ingot.pod.spec" $root | nindent 6 }}
      {{- /* The pause before stopping, and the 25 s that a service may take to drain. */}}
      terminationGracePeriodSeconds: 35
      {{- if .hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- with $values.spread.topologyKeys }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: {{ $values.spread.whenUnsatisfiable }}
          labelSelector:
            matchLabels: {{- include "ingot.selector" $root | nindent 14 }}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      {{- end }}
      containers:
        - {{ include "ingot.container" (dict "root" $root "ports" .ports "lowPorts" .lowPorts "netAdmin" .netAdmin "healthPort" $values.healthPort "readyPath" "/readyz") | indent 10 | trim }}
          image: {{ include "ingot.image" (dict "root" $root "registry" $global.releaseRegistry "tag" ($global.imageTag | default $root.Chart.AppVersion)) | quote }}
          {{- if .lowPorts }}
          {{- /* A process that is not root keeps a capability only if its program file has it too. */}}
          command: [/usr/local/bin/node-net, /app/main.js]
          {{- else if .netAdmin }}
          {{- /* setpriv's file has the capability, and makes it ambient, so that Node's children have it too. */}}
          command: [/usr/bin/setpriv, --inh-caps=+net_admin, --ambient-caps=+net_admin, /usr/local/bin/node, /app/main.js]
          {{- end }}
          args: {{- include "ingot.args" . | trim | nindent 12 }}
          env: {{- include "ingot.env" $root | trim | nindent 12 }}
          {{- if .service }}
          {{- /* Keep answering until every node has stopped routing here. */}}
          lifecycle:
            preStop:
              sleep: { seconds: 3 }
          {{- end }}
          {{- if or .mounts .cacheDir $global.privateCA }}
          volumeMounts:
            {{- range .mounts }}
            - { name: {{ .name }}, mountPath: {{ .path }} }
            {{- end }}
            {{- with .cacheDir }}
            - { name: cache, mountPath: {{ . }} }
            {{- end }}
            {{- if $global.privateCA }}
            - { name: private-ca, mountPath: /etc/ingot/ca, readOnly: true }
            {{- end }}
      volumes:
        {{- range .mounts }}
        - {{ merge (dict "name" .name) .source | toJson }}
        {{- end }}
        {{- if .cacheDir }}
        - name: cache
          emptyDir: {{ toJson $values.cache }}
        {{- end }}
        {{- if $global.privateCA }}
        - name: private-ca
          configMap: { name: {{ include "ingot.name" $root }}-ca }
        {{- end }}
          {{- end }}
{{- with $global.privateCA }}
---
apiVersion: v1
kind: ConfigMap
{{ include "ingot.metadata" (dict "root" $root "name" (print (include "ingot.name" $root) "-ca")) }}
data:
  ca.crt: {{ quote . }}
{{- end }}
{{- end }}
