{{- /* Where the ingot command finds the timelines. */ -}}
apiVersion: v1
kind: ConfigMap
{{ include "ingot.metadata" (dict "root" . "name" "ingot-endpoints") }}
data:
  natsUrl: {{ include "ingot.nats.url" . | quote }}
  {{- with include "ingot.nats.authSecret" . }}
  natsAuthSecret: {{ quote . }}
  {{- end }}
