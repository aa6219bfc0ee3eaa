{{- define "ingot.describe.agent-api" }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
  port: 8083
  legacy-port: 8084
  metadata-upstream: ingot-metadata-service.{{ .Release.Namespace }}.svc:8082
  server-reboot-timeout: {{ quote .Values.global.serverRebootTimeout }}
ports:
  - { name: agent-api, protocol: TCP, containerPort: 8083, port: 8083 }
  - { name: legacy-agent, protocol: TCP, containerPort: 8084, port: 8084 }
service:
  spec: { type: ClusterIP }
{{- end }}

{{- include "ingot.service" . }}
