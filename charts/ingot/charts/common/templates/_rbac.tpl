{{/* A service's account, and the rules of its rbac.yaml. */}}
{{- define "ingot.rbac" -}}
{{- $name := include "ingot.name" . }}
{{- $rules := .Files.Get "rbac.yaml" | fromYaml }}
{{- $own := $rules.namespace | default list }}
{{- with include "ingot.nats.authSecret" . }}
{{- $own = append $own (dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" (list .) "verbs" (list "get" "list" "watch")) }}
{{- end }}
{{- $bmcNamespace := get (.Values.flags | default dict) "bmc-secret-namespace" | default "default" }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "ingot.metadata" (dict "root" .) }}
{{ include "ingot.role" (dict "root" . "rules" $rules.cluster "name" $name "clusterScoped" true) }}
{{ include "ingot.role" (dict "root" . "rules" $own "name" $name) }}
{{ include "ingot.role" (dict "root" . "rules" $rules.bmcSecrets "name" (print $name "-bmc-secrets") "namespace" $bmcNamespace) }}
{{ include "ingot.role" (dict "root" . "rules" $rules.defaultNamespace "name" (print $name "-default") "namespace" "default") }}
{{- end }}

{{/* Takes rules, and what ingot.metadata takes. */}}
{{- define "ingot.role" -}}
{{- if .rules }}
{{- $kind := .clusterScoped | default false | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ include "ingot.metadata" . }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ include "ingot.metadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "ingot.name" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
{{- end }}
