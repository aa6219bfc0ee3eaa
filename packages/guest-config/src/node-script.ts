const dropIn = [
  "[Service]",
  "ExecStart=",
  "EnvironmentFile=/var/lib/kubelet/ingot.env",
  "ExecStart=kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf $INGOT_KUBELET_ARGS $KUBELET_EXTRA_ARGS",
  "Restart=always",
  "RestartSec=5",
];

/** Installs the folder `node` of the config partition that has this label, and starts the image's kubelet. */
export const nodeScript = (label: string): string => `#!/bin/sh
set -eu
drive=$(mktemp -d)
mount -o ro,umask=077 LABEL=${label} "$drive"
trap 'umount "$drive"; rmdir "$drive"' EXIT
put() { install -D -m "$1" "$drive/node/$2" "$3"; }
put 644 ca.crt /etc/kubernetes/pki/ca.crt
put 600 kubelet.conf /etc/kubernetes/kubelet.conf
put 644 config.yaml /var/lib/kubelet/config.yaml
put 644 ingot.env /var/lib/kubelet/ingot.env
# Pods cannot reach systemd-resolved's stub, and a CoreDNS that forwards to it would ask itself.
upstream=/run/systemd/resolve/resolv.conf
if [ -e $upstream ] && ! grep -q '"resolvConf"' /var/lib/kubelet/config.yaml; then
  sed -i "s|=\\"|&--resolv-conf=$upstream |" /var/lib/kubelet/ingot.env
fi
for use in client server; do
  put 600 $use.pem /var/lib/kubelet/pki/kubelet-$use-first.pem
  # The kubelet renews a certificate by moving this link.
  ln -sf kubelet-$use-first.pem /var/lib/kubelet/pki/kubelet-$use-current.pem
done
mkdir -p /etc/kubernetes/manifests /etc/systemd/system/kubelet.service.d
cat >/etc/systemd/system/kubelet.service.d/20-ingot.conf <<'END'
${dropIn.join("\n")}
END
systemctl daemon-reload
systemctl enable kubelet
systemctl restart --no-block kubelet
`;
