# With dhcp, Ingot is this network's DHCP server, so turn any other off. Claims that name it get a static address.
apiVersion: ingot.dev/v1alpha1
kind: Subnet
metadata:
  name: rack-7
spec:
  cidr: 198.51.100.0/24
  router: 198.51.100.1
  dns: [198.51.100.2]
  dhcp:
    pools:
      - { start: 198.51.100.100, end: 198.51.100.199 }
  staticPools:
    - { start: 198.51.100.20, end: 198.51.100.99 }
