import { serverRebootTimeoutFlag } from "@ingot/fleet";
import { flag } from "@ingot/service";

const talosRelease = "https://github.com/siderolabs/talos/releases/download/v1.13.0";

export const flags = {
  serverRebootTimeout: serverRebootTimeoutFlag,
  maxWipeAttempts: flag.integer({
    description:
      "Attempts at a wipe before the server is quarantined. Also bounds the restarts of a machine that never boots its Environment.",
    default: 3,
    min: 1,
    max: 100,
  }),
  defaultEnvironmentKernelUrl: flag.url({
    description: "The kernel of the Environment named default, whenever that has to be created.",
    default: `${talosRelease}/vmlinuz-amd64`,
  }),
  defaultEnvironmentInitrdUrl: flag.url({
    description: "Its initial RAM disk.",
    default: `${talosRelease}/initramfs-amd64.xz`,
  }),
};
