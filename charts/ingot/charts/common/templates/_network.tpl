{{/* Takes {root, ports, service?: {spec, annotations?}}. */}}
{{- define "ingot.kubernetesService" -}}
{{- if .service }}
---
apiVersion: v1
kind: Service
{{ include "ingot.metadata" (dict "root" .root "annotations" .service.annotations) }}
spec:
  {{- toYaml .service.spec | nindent 2 }}
  selector: {{- include "ingot.selector" .root | nindent 4 }}
  ports:
    {{- range .ports }}
    {{- if .unrouted }}{{ continue }}{{ end }}
    - name: {{ .name }}
      protocol: {{ .protocol }}
      port: {{ int .port }}
      targetPort: {{ .name }}
      {{- with .nodePort }}
      nodePort: {{ int . }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}

{{/* Takes {root, ports}. Ingress only: BMCs, asset servers and the API server can be anywhere. */}}
{{- define "ingot.networkPolicy" -}}
{{- $policy := .root.Values.networkPolicy }}
{{- if $policy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "ingot.metadata" (dict "root" .root) }}
spec:
  podSelector:
    matchLabels: {{- include "ingot.selector" .root | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - { port: health, protocol: TCP }
      {{- with $policy.metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- with .ports }}
    - ports:
        {{- range . }}
        - { port: {{ int .containerPort }}, protocol: {{ .protocol }} }
        {{- end }}
      {{- with $policy.from }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}

{{/* Metrics have a Service of their own, so that a load balancer never exposes them. */}}
{{- define "ingot.serviceMonitor" -}}
{{- $monitor := .Values.serviceMonitor }}
{{- if $monitor.enabled }}
{{- $labels := dict "app.kubernetes.io/component" "metrics" }}
---
apiVersion: v1
kind: Service
{{ include "ingot.metadata" (dict "root" . "name" (print (include "ingot.name" .) "-metrics") "labels" $labels) }}
spec:
  clusterIP: None
  selector: {{- include "ingot.selector" . | nindent 4 }}
  ports:
    - { name: metrics, port: {{ int .Values.healthPort }}, targetPort: health }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "ingot.metadata" (dict "root" . "labels" $monitor.labels) }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "ingot.selector" . | nindent 6 }}
      {{- toYaml $labels | nindent 6 }}
  endpoints:
    - { port: metrics, path: /metrics, interval: {{ $monitor.interval }} }
{{- end }}
{{- end }}
