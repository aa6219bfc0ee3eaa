{{- define "ingot.describe.agent-api" }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
  port: 8083
  server-reboot-timeout: {{ quote .Values.global.serverRebootTimeout }}
ports:
  - { name: agent-api, protocol: TCP, containerPort: 8083, port: 8083 }
service:
  spec: { type: ClusterIP }
{{- end }}

{{- include "ingot.service" . }}
