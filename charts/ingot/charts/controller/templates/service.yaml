{{- define "ingot.describe.controller" }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
  server-reboot-timeout: {{ quote .Values.global.serverRebootTimeout }}
  {{- if and (include "ingot.nats.included" .) (not .Values.global.nats.authSecret) }}
  create-nats-auth-secret: true
  {{- end }}
  {{- if .Values.webhook.enabled }}
  webhook-service: ingot-controller
  webhook-port: 9443
ports:
  - { name: webhook, protocol: TCP, containerPort: 9443, port: 443 }
service:
  spec: { type: ClusterIP }
  {{- end }}
{{- end }}

{{- include "ingot.service" . }}
