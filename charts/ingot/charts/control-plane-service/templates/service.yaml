{{- define "ingot.describe.control-plane-service" }}
flags:
  image-registry: {{ include "ingot.kubernetesRegistry" . | quote }}
  etcd-endpoints: {{ .Values.etcd.enabled | ternary (include "ingot.etcd.members" (dict "root" . "port" 2379)) "" | quote }}
{{- end }}

{{- include "ingot.service" . }}
