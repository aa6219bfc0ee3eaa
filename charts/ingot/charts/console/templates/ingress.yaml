{{- $ingress := .Values.ingress }}
{{- if $ingress.enabled }}
{{- if not $ingress.host }}
{{- fail "console.ingress.enabled needs console.ingress.host, the name at which people reach the console" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "ingot.metadata" (dict "root" . "annotations" $ingress.annotations) }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- /* Always, since people's tokens cross it. */}}
  tls:
    - hosts: [{{ quote $ingress.host }}]
      {{- with $ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "ingot.name" . }}, port: { name: http } }
{{- end }}
