{{- define "ingot.describe.console" }}
flags:
  port: 8088
  token-header: {{ quote .Values.tokenHeader }}
ports:
  - { name: http, protocol: TCP, containerPort: 8088, port: 8088 }
service:
  spec: { type: ClusterIP }
{{- end }}

{{- include "ingot.service" . }}
