# The worker machines of rack 7 that have enough memory. A released one runs on for an hour before it is wiped.
apiVersion: metal.sidero.dev/v1alpha2
kind: ServerClass
metadata:
  name: workers
spec:
  selector:
    matchLabels: { rack: r7, role: worker }
  qualifiers:
    expression: memory.gib >= 64
  releasePolicy:
    delayMinutes: 60
