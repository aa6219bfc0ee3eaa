{{/*
A subchart cannot read nats.enabled, but all charts share their named templates, and an empty one never replaces
another. The nats chart gives this one a body, so it is true exactly when that chart is part of the release.
*/}}
{{- define "ingot.nats.included" }}{{ end }}

{{- define "ingot.nats.url" -}}
{{- if .Values.global.nats.url }}{{ .Values.global.nats.url }}
{{- else if include "ingot.nats.included" . }}nats://ingot-nats.{{ .Release.Namespace }}.svc:4222
{{- end }}
{{- end }}

{{- define "ingot.nats.authSecret" -}}
{{- if .Values.global.nats.authSecret }}{{ .Values.global.nats.authSecret }}
{{- else if include "ingot.nats.included" . }}ingot-nats-auth
{{- end }}
{{- end }}
