{{- /* Mistakes that span subcharts, which no schema can see. */}}
{{- if and .Values.nats.enabled .Values.global.nats.url }}
{{- fail "global.nats.url names an outside NATS, so set nats.enabled=false" }}
{{- end }}
