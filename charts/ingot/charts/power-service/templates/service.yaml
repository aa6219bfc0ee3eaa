{{- define "ingot.describe.power-service" }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
ports: []
{{- end }}

{{- include "ingot.service" . }}
