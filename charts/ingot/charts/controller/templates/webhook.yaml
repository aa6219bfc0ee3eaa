{{- /* No caBundle: the controller writes it, and renews it with the certificate. */}}
{{- range (.Files.Get "files/admission.yaml" | fromYaml).items }}
{{- if or $.Values.webhook.enabled (not .webhooks) }}
{{- range .webhooks }}{{ $_ := set .clientConfig.service "namespace" $.Release.Namespace }}{{ end }}
---
{{ include "ingot.metadata" (dict "root" $ "name" .metadata.name "clusterScoped" true) }}
{{ omit . "metadata" | toYaml }}
{{- end }}
{{- end }}
