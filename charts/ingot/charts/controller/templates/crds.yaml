{{- /* Templates, because Helm never upgrades a chart's crds/. Deleting one deletes every object of its kind. */}}
{{- $keep := dict
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Prune=false,Delete=false"
  "kustomize.toolkit.fluxcd.io/prune" "disabled"
}}
{{- if .Values.crds.enabled }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $metadata := dict "annotations" $keep "labels" (dict "app.kubernetes.io/part-of" "ingot") }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- with $crd.spec.conversion }}
{{- $_ := set .webhook.clientConfig.service "namespace" $.Release.Namespace }}
{{- end }}
{{- /* Without the webhook, conversion stays: an object stored in an older version must fail to load, not be misread. */}}
{{- if not $.Values.webhook.enabled }}
{{- range $crd.spec.versions }}{{ $_ := set . "served" .storage }}{{ end }}
{{- end }}
---
{{ merge $crd (dict "metadata" $metadata) | toYaml }}
{{- end }}
{{- end }}
