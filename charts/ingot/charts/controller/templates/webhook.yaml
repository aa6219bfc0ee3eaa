{{- if .Values.webhook.enabled }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "ingot.metadata" (dict "root" . "name" "ingot" "clusterScoped" true) }}
webhooks:
  - name: validate.ingot.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    {{- /* The controller also reports these mistakes in status, so its absence need not block anybody. */}}
    failurePolicy: Ignore
    timeoutSeconds: 5
    {{- /* No caBundle: the controller writes it, and renews it with the certificate. */}}
    clientConfig:
      service: { name: ingot-controller, namespace: {{ quote .Release.Namespace }}, path: /validate, port: 443 }
    rules:
      - apiGroups: [metal.sidero.dev]
        apiVersions: [v1alpha2]
        resources: [serverclasses, environments]
        operations: [CREATE, UPDATE]
        scope: Cluster
{{- end }}
