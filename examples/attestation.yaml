# Every accepted machine with a TPM 2.0 must prove that it has that TPM before it gets an order or a config.
apiVersion: metal.sidero.dev/v1alpha2
kind: ServerClass
metadata:
  name: attested
spec:
  selector:
    matchLabels: { hardware.ingot.dev/tpm: "2.0" }
  attestation:
    verifier: tpm
