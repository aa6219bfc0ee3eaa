# A whole disk to install. Give it the URL of your image, and what sha256sum or sha512sum prints for that file.
apiVersion: ingot.dev/v1alpha1
kind: Image
metadata:
  name: debian
spec:
  url: https://images.example.com/debian-12-generic-amd64.qcow2
  format: qcow2
  checksum: sha256:0000000000000000000000000000000000000000000000000000000000000000
