#cloud-config
# What a claimed machine does at its first boot: ingot claim web --user-data examples/user-data.yaml
packages: [nginx]
