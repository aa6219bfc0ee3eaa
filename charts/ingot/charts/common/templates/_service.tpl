{{/*
Every object of one of Ingot's services. Takes the chart's context. The chart describes the service in a template
named ingot.describe.NAME, as YAML with any of:

  flags        the flags that the chart decides, by name
  ports        a list of {name, protocol, containerPort, port, nodePort?, unrouted?}; the Service leaves out the unrouted
  service      {spec, annotations?} of a Service that routes to those ports
  hostNetwork  true to run on the node's network
  lowPorts     true if it binds a port under 1024
  netAdmin     true if it makes a network interface
  mounts       a list of {name, path, source}, where source is that of a volume
  cacheDir     where it needs a writable folder
*/}}
{{- define "ingot.service" -}}
{{- $service := include (print "ingot.describe." .Chart.Name) . | fromYaml }}
{{- with $service.Error }}{{ fail (printf "ingot.describe.%s: %s" $.Chart.Name .) }}{{ end }}
{{- $_ := set $service "root" . }}
{{- $taken := dict (printf "TCP %d" (int .Values.healthPort)) "healthPort" }}
{{- range $service.ports }}
{{- $port := printf "%s %d" .protocol (int .containerPort) }}
{{- if hasKey $taken $port }}
{{- fail (printf "%s: %s and %s are both %s: give one of them another port" $.Chart.Name (get $taken $port) .name $port) }}
{{- end }}
{{- $_ := set $taken $port .name }}
{{- end }}
{{ include "ingot.rbac" . }}
{{ include "ingot.deployment" $service }}
{{ include "ingot.kubernetesService" $service }}
{{ include "ingot.networkPolicy" $service }}
{{ include "ingot.serviceMonitor" . }}
{{ include "ingot.podDisruptionBudget" . }}
{{ include "ingot.autoscaler" . }}
{{- end }}
