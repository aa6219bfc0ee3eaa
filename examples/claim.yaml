# One server of class.yaml, with the disk of image.yaml. Deleting the claim wipes that server.
apiVersion: ingot.dev/v1alpha1
kind: ServerClaim
metadata:
  name: web
spec:
  serverClassRef: { name: workers }
  imageRef: { name: debian }
  rootDevice: { type: NVMe } # needed only if the machine has several disks
  sshAuthorizedKeys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample you@example.com"]
  configSecretRef: { name: web-config }
---
apiVersion: v1
kind: Secret
metadata:
  name: web-config
stringData:
  value: |
    #cloud-config
    packages: [nginx]
