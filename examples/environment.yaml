# An installer to boot from the network, in place of an Image. It finds its config at the URL in ingot.config.
apiVersion: metal.sidero.dev/v1alpha2
kind: Environment
metadata:
  name: installer
spec:
  kernel:
    url: https://images.example.com/installer/vmlinuz
    args: [console=ttyS0]
  initrd:
    url: https://images.example.com/installer/initrd
