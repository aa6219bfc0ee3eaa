{{- define "ingot.describe.addon-service" }}
mounts:
  {{- /* helm and kustomize read their sources from here, and some of those are Secrets. */}}
  - { name: scratch, path: /tmp, source: { emptyDir: { medium: Memory, sizeLimit: 256Mi } } }
{{- end }}

{{- include "ingot.service" . }}
