/** Users and groups in a tenant, which certificates name and bindings give rights to. They are kubeadm's. */
export const users = {
  admins: "kubeadm:cluster-admins",
  joining: "system:bootstrappers:kubeadm:default-node-token",
  kubeletClient: "kube-apiserver-kubelet-client",
  frontProxy: "front-proxy-client",
  /** Also the audience of its agents' tokens. */
  konnectivity: "system:konnectivity-server",
};
