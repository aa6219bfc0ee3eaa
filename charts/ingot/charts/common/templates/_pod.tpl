{{/* Takes {root, checksum?}: a changed checksum replaces the pods. */}}
{{- define "ingot.pod.metadata" -}}
{{- $values := .root.Values }}
{{- $annotations := deepCopy ($values.podAnnotations | default dict) }}
{{- with .checksum }}{{ $_ := set $annotations "ingot.dev/config-checksum" (sha256sum .) }}{{ end -}}
metadata:
  labels: {{- merge (include "ingot.podLabels" .root | fromYaml) ($values.podLabels | default dict) | toYaml | nindent 4 }}
  {{- with $annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* What the spec of every pod has, NATS's included. */}}
{{- define "ingot.pod.spec" -}}
serviceAccountName: {{ include "ingot.name" . }}
{{- /* A Service's variables could be taken for flags. */}}
enableServiceLinks: false
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- with .Values.global.imagePullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ if kindIs "string" . }}{{ quote . }}{{ else }}{{ quote .name }}{{ end }}
  {{- end }}
{{- end }}
{{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with get $.Values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* What every container has. Takes {root, ports, healthPort, readyPath, lowPorts?, netAdmin?}. */}}
{{- define "ingot.container" -}}
{{- $values := .root.Values -}}
name: {{ .root.Chart.Name }}
imagePullPolicy: {{ $values.global.imagePullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
ports:
  {{- range .ports }}
  - { name: {{ .name }}, containerPort: {{ int .containerPort }}, protocol: {{ .protocol }} }
  {{- end }}
  - { name: health, containerPort: {{ int .healthPort }}, protocol: TCP }
{{- range $probe, $path := dict "startup" "/healthz" "readiness" .readyPath "liveness" "/healthz" }}
{{ $probe }}Probe:
  httpGet: { path: {{ $path }}, port: health }
  {{- with get $values.probes $probe }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}
resources: {{- toYaml $values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
    {{- if .lowPorts }}
    add: [NET_BIND_SERVICE]
    {{- else if .netAdmin }}
    add: [NET_ADMIN]
    {{- end }}
{{- end }}
