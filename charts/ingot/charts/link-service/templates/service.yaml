{{- define "ingot.describe.link-service" }}
{{- $wireguard := int .Values.global.siderolink.wireguardPort }}
netAdmin: true
flags:
  port: 8085
  api-endpoint: {{ quote .Values.global.endpoint }}
  wireguard-port: {{ $wireguard }}
ports:
  - { name: provision, protocol: TCP, containerPort: 8085, port: 8085 }
  - { name: wireguard, protocol: UDP, containerPort: {{ $wireguard }}, port: {{ $wireguard }}, unrouted: true }
service:
  spec: { type: ClusterIP }
mounts:
  - { name: wireguard, path: /var/run/wireguard, source: { emptyDir: { medium: Memory, sizeLimit: 1Mi } } }
  {{- with .Values.tunDevice }}
  - { name: tun, path: /dev/net/tun, source: { hostPath: { path: {{ quote . }}, type: CharDevice } } }
  {{- end }}
{{- end }}

{{- include "ingot.service" . }}
{{- /*
A standby is ready too, or no rollout would finish, so a Service would give it half of WireGuard's datagrams. This
name lists every replica instead: boot-service offers each handshake to all, and only the leader answers.
*/}}
---
apiVersion: v1
kind: Service
{{ include "ingot.metadata" (dict "root" . "name" "ingot-link-service-wireguard") }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "ingot.selector" . | nindent 4 }}
  ports:
    - { name: wireguard, protocol: UDP, port: {{ int .Values.global.siderolink.wireguardPort }}, targetPort: wireguard }
