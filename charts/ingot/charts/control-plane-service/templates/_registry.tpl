{{- define "ingot.kubernetesRegistry" -}}
{{- $remedy := "Set control-plane-service.kubernetesRegistry to the registry in `kubeadm config images list`, or to your mirror of it" }}
{{- .Values.kubernetesRegistry | default .Values.global.imageRegistry | required $remedy }}
{{- end }}
