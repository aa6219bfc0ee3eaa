# A machine of which only the BMC is known. Ingot reads the rest from there, and changes nothing until you accept it.
apiVersion: metal.sidero.dev/v1alpha2
kind: Server
metadata:
  name: r7-u12
  labels: { rack: r7, role: worker }
spec:
  accepted: false
  bmc:
    endpoint: 192.0.2.21 # IPMI. For Redfish, add interface: redfish, and tls
    userFrom:
      secretKeyRef: { namespace: default, name: r7-u12-bmc, key: user }
    passFrom:
      secretKeyRef: { namespace: default, name: r7-u12-bmc, key: pass }
---
apiVersion: v1
kind: Secret
metadata:
  name: r7-u12-bmc
  namespace: default
stringData:
  user: admin
  pass: change-me
