{{- define "ingot.describe.power-service" }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
  {{- with .Values.global.pxeEndpoint | default .Values.global.endpoint }}
  media-url: {{ print "http://" (include "ingot.hostPort" (dict "host" . "port" 8081)) | quote }}
  {{- end }}
ports: []
{{- end }}

{{- include "ingot.service" . }}
