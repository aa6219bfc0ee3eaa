{{- define "ingot.describe.power-service" }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
  {{- with .Values.global.endpoint }}
  media-url: {{ printf (contains ":" . | ternary "http://[%s]:8081" "http://%s:8081") (trimAll "[]" .) | quote }}
  {{- end }}
ports: []
{{- end }}

{{- include "ingot.service" . }}
