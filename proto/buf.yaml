version: v2
lint:
  use: [STANDARD]
  # Their names are Sidero's and Talos's.
  ignore: [sidero]
breaking:
  use: [FILE]
