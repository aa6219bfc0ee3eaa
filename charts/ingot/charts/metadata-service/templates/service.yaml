{{- define "ingot.describe.metadata-service" }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
  port: 8082
  {{- if .Values.global.siderolink.enabled }}
  siderolink: true
  {{- end }}
ports:
  - { name: http, protocol: TCP, containerPort: 8082, port: 8082 }
service:
  spec: { type: ClusterIP }
{{- end }}

{{- include "ingot.service" . }}
