{{- $rule := .Values.prometheusRule }}
{{- if $rule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "ingot.metadata" (dict "root" . "name" "ingot" "labels" $rule.labels) }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- $dashboard := .Values.dashboard }}
{{- if $dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "ingot.metadata" (dict "root" . "name" "ingot-dashboard" "namespace" $dashboard.namespace "labels" $dashboard.labels) }}
data:
  ingot.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
