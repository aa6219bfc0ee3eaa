{{- define "ingot.describe.boot-service" }}
{{- $values := .Values }}
{{- $onHost := eq $values.exposure "hostNetwork" }}
{{- $nodePorts := eq $values.exposure "nodePort" | ternary $values.service.nodePorts dict }}
{{- /* Firmware knows only 67 and 69. Behind a Service they are translated, so the pod needs no capability. */}}
{{- $dhcp := $onHost | ternary 67 1067 }}
{{- $tftp := $onHost | ternary 69 1069 }}
{{- $link := $values.global.siderolink }}
{{- $wireguard := int $link.wireguardPort }}
{{- $cacheDir := "/var/cache/ingot" }}
{{- $most := $values.autoscaling.enabled | ternary $values.autoscaling.maxReplicas $values.replicas | int }}
{{- if and $onHost (hasKey ($values.nodeSelector | default dict) "kubernetes.io/hostname") (gt $most 1) }}
{{- /* The second would stay Pending, and use up the one unavailable pod that a rollout needs. */}}
{{- fail "boot-service.nodeSelector names one node, whose ports only one replica can have: select by another label, or run one replica" }}
{{- end }}
hostNetwork: {{ $onHost }}
lowPorts: {{ $onHost }}
cacheDir: {{ $cacheDir }}
flags:
  observe-only: {{ .Values.global.observeOnly }}
  api-endpoint: {{ quote $values.global.endpoint }}
  pxe-endpoint: {{ quote $values.global.pxeEndpoint }}
  asset-mirror: {{ quote $values.global.assetMirror }}
  cache-dir: {{ $cacheDir }}
  expect-local-endpoint: {{ $onHost }}
  dhcp-port: {{ $dhcp }}
  tftp-port: {{ $tftp }}
  pxe-port: 4011
  http-port: {{ int $values.ports.http }}
  agent-api-port: {{ int $values.ports.agentApi }}
  agent-api-upstream: ingot-agent-api.{{ .Release.Namespace }}.svc:8083
  legacy-agent-upstream: ingot-agent-api.{{ .Release.Namespace }}.svc:8084
  metadata-upstream: ingot-metadata-service.{{ .Release.Namespace }}.svc:8082
  {{- if $link.enabled }}
  siderolink: true
  link-upstream: ingot-link-service.{{ .Release.Namespace }}.svc:8085
  wireguard-upstream: ingot-link-service-wireguard.{{ .Release.Namespace }}.svc:{{ $wireguard }}
  wireguard-port: {{ $wireguard }}
  {{- end }}
  {{- with $nodePorts }}
  api-port: {{ int .http }}
  agent-api-address: {{ include "ingot.hostPort" (dict "host" $values.global.endpoint "port" .agentApi) | quote }}
  {{- end }}
ports:
  {{- if not (get ($values.flags | default dict) "disable-dhcp-proxy") }}
  - { name: dhcp, protocol: UDP, containerPort: {{ $dhcp }}, port: 67, nodePort: {{ int $nodePorts.dhcp }} }
  - { name: pxe, protocol: UDP, containerPort: 4011, port: 4011, nodePort: {{ int $nodePorts.pxe }} }
  {{- end }}
  - { name: tftp, protocol: UDP, containerPort: {{ $tftp }}, port: 69, nodePort: {{ int $nodePorts.tftp }} }
  {{- if $link.enabled }}
  - { name: wireguard, protocol: UDP, containerPort: {{ $wireguard }}, port: {{ $wireguard }}, nodePort: {{ empty $nodePorts | ternary 0 $wireguard }} }
  {{- end }}
  {{- range $name, $key := dict "http" "http" "agent-api" "agentApi" }}
  {{- $port := get $values.ports $key | int }}
  - { name: {{ $name }}, protocol: TCP, containerPort: {{ $port }}, port: {{ $port }}, nodePort: {{ get $nodePorts $key | int }} }
  {{- end }}
{{- if not $onHost }}
service:
  annotations: {{ toJson $values.service.annotations }}
  spec:
    externalTrafficPolicy: {{ $values.service.externalTrafficPolicy }}
    {{- if contains ":" $values.global.endpoint }}
    {{- /* DHCP needs an IPv4 address as well, if it is answered at all. */}}
    ipFamilyPolicy: {{ empty $values.global.pxeEndpoint | ternary "PreferDualStack" "RequireDualStack" }}
    {{- end }}
    {{- if $nodePorts }}
    type: NodePort
    {{- else }}
    type: LoadBalancer
    {{- range $key := list "loadBalancerIP" "loadBalancerClass" "loadBalancerSourceRanges" }}
    {{- with get $values.service $key }}
    {{ $key }}: {{ toJson . }}
    {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}

{{- include "ingot.service" . }}
