version: v2
lint:
  use: [STANDARD]
  # Their names are Sidero's, Talos's and etcd's.
  ignore: [etcd, sidero]
breaking:
  use: [FILE]
