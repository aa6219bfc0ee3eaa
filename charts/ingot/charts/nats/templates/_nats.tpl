{{/* Tells the other charts that this one is in the release. */}}
{{- define "ingot.nats.included" }}true{{ end }}

{{- define "ingot.nats.config" -}}
port: 4222
http_port: 8222
jetstream {
  store_dir: /data
}
authorization {
  user: $QUOTED_USER
  password: $QUOTED_PASSWORD
}
{{- end }}
