{{/* Names are fixed: the services know one another by them, and a cluster has one Ingot. */}}
{{- define "ingot.name" -}}
ingot-{{ .Chart.Name }}
{{- end }}

{{- define "ingot.selector" -}}
app.kubernetes.io/name: {{ include "ingot.name" . }}
{{- end }}

{{/* Nothing here changes with the chart's version, so pods can carry it. */}}
{{- define "ingot.podLabels" -}}
{{ include "ingot.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/part-of: ingot
{{- end }}

{{- define "ingot.labels" -}}
{{ include "ingot.podLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes {root, name?, namespace?, clusterScoped?, labels?, annotations?}. */}}
{{- define "ingot.metadata" -}}
metadata:
  name: {{ .name | default (include "ingot.name" .root) }}
  {{- if not .clusterScoped }}
  namespace: {{ .namespace | default .root.Release.Namespace | quote }}
  {{- end }}
  labels: {{- merge (include "ingot.labels" .root | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* Takes {root, registry, tag}: what applies when the values name none. */}}
{{- define "ingot.image" -}}
{{- $image := .root.Values.image }}
{{- $registry := .root.Values.global.imageRegistry | default .registry | trimSuffix "/" }}
{{- if and $registry (not (contains "/" $image.repository)) }}{{ $registry }}/{{ end }}
{{- $image.repository }}:{{ $image.tag | default .tag }}
{{- with $image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* Takes {host, port}. An IPv6 address gets its brackets. */}}
{{- define "ingot.hostPort" -}}
{{- contains ":" .host | ternary (printf "[%s]" .host) .host }}:{{ int .port }}
{{- end }}
