{{- define "ingot.describe.power-service" }}
ports: []
{{- end }}

{{- include "ingot.service" . }}
