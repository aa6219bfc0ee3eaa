{{- define "ingot.describe.metadata-service" }}
flags:
  port: 8082
ports:
  - { name: http, protocol: TCP, containerPort: 8082, port: 8082 }
service:
  spec: { type: ClusterIP }
{{- end }}

{{- include "ingot.service" . }}
