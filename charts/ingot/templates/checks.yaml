{{- /* Mistakes that span subcharts, which no schema can see. */}}
{{- if and .Values.nats.enabled .Values.global.nats.url }}
{{- fail "global.nats.url names an outside NATS, so set nats.enabled=false" }}
{{- end }}
{{- $boot := index .Values "boot-service" }}
{{- $link := index .Values "link-service" | default dict }}
{{- if and .Values.global.siderolink.enabled $boot.enabled (dig "enabled" true $link) }}
{{- $exposed := eq $boot.exposure "nodePort" | ternary $boot.service.nodePorts.http $boot.ports.http }}
{{- $port := get ($boot.flags | default dict) "api-port" | default $exposed | int }}
{{- if ne $port (get ($link.flags | default dict) "api-port" | default 8081 | int) }}
{{- fail (printf "Machines reach boot-service at port %d, so set link-service.flags.api-port=%d" $port $port) }}
{{- end }}
{{- end }}
