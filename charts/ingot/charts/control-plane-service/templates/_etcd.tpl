{{/* Takes {root, port, asPeers?}. Gives each member as HOST:PORT, or as NAME=URL, with commas between them. */}}
{{- define "ingot.etcd.members" -}}
{{- $members := list }}
{{- range until (int .root.Values.etcd.replicas) }}
{{- $address := printf "ingot-etcd-%d.ingot-etcd.%s.svc:%d" . $.root.Release.Namespace $.port }}
{{- $members = append $members ($.asPeers | default false | ternary (printf "ingot-etcd-%d=https://%s" . $address) $address) }}
{{- end }}
{{- join "," $members }}
{{- end }}
