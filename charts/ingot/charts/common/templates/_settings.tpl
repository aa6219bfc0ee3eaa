{{/* A service's arguments. Takes {root, flags, ports}: the flags that its chart decides. An empty one is left out. */}}
{{- define "ingot.args" -}}
{{- $root := .root }}
{{- $flags := merge (dict
  "namespace" $root.Release.Namespace
  "health-addr" (printf ":%d" (int $root.Values.healthPort))
  "nats-url" (include "ingot.nats.url" $root)
  "nats-auth-secret" (include "ingot.nats.authSecret" $root)
) (.flags | default dict) }}
{{- /* An IPv6 endpoint may mean IPv6 between pods too, and :: serves both families. */}}
{{- if and (contains ":" ($root.Values.global.endpoint | default "")) .ports }}
{{- $_ := set $flags "bind-address" "::" }}
{{- end }}
{{- $setBy := $root.Files.Get "files/reserved-flags.yaml" | fromYaml }}
{{- range $name, $value := $root.Values.flags }}
{{- with get $setBy $name }}
{{- fail (printf "%s.flags.%s cannot be set: the chart takes it from %s" $root.Chart.Name $name .) }}
{{- end }}
{{- $_ := set $flags $name $value }}
{{- end }}
{{- range $name, $value := $flags }}
{{- /* toJson writes a large number without an exponent. */}}
{{- $text := kindIs "string" $value | ternary $value (toJson $value) }}
{{- if $text }}
{{- /* Kubernetes expands $(NAME) in arguments, and reads $$ as $. */}}
- {{ printf "--%s=%s" $name $text | replace "$" "$$" | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* A service's variables. One in its `env` replaces the chart's of that name. */}}
{{- define "ingot.env" -}}
{{- $global := .Values.global }}
{{- $own := dict "HTTP_PROXY" $global.proxy.http "HTTPS_PROXY" $global.proxy.https }}
{{- range $name, $url := $own }}{{ $_ := set $own $name ($url | default "" | replace "$" "$$") }}{{ end }}
{{- $cluster := list "localhost" "127.0.0.1" ".svc" (print "." $global.clusterDomain) "$(KUBERNETES_SERVICE_HOST)" }}
{{- $_ := set $own "NO_PROXY" (append $cluster $global.proxy.noProxy | compact | join ",") }}
{{- if $global.privateCA }}{{ $_ := set $own "NODE_EXTRA_CA_CERTS" "/etc/ingot/ca/ca.crt" }}{{ end }}
{{- range .Values.env }}{{ $_ := unset $own .name }}{{ end }}
{{- range $name, $value := $own }}
{{- if $value }}
- { name: {{ $name }}, value: {{ quote $value }} }
{{- end }}
{{- end }}
{{- with .Values.env }}
{{ toYaml . }}
{{- end }}
{{- end }}
