{{- range $name, $rules := .Files.Get "files/people.yaml" | fromYaml }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "ingot.metadata" (dict "root" $ "name" $name "clusterScoped" true) }}
rules: {{- toYaml $rules | nindent 2 }}
{{- end }}
