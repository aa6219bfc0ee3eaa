import { observeOnlyFlag, serverRebootTimeoutFlag } from "@ingot/fleet";
import { bindAddressFlag, flag } from "@ingot/service";

const talosRelease = "https://github.com/siderolabs/talos/releases/download/v1.13.0";

function parseServiceName(text: string): string {
  if (/^([a-z]([a-z\d-]{0,61}[a-z\d])?)?$/.test(text)) return text;
  throw new Error("expected a Service's name, such as ingot-controller");
}

export const flags = {
  serverRebootTimeout: serverRebootTimeoutFlag,
  observeOnly: observeOnlyFlag,
  maxWipeAttempts: flag.integer({
    description:
      "Attempts at a wipe before the server is quarantined. Also bounds the restarts of a machine that never boots its Environment.",
    default: 3,
    min: 1,
    max: 100,
  }),
  maxReleaseWipesPerHour: flag.integer({
    description:
      "How many released servers may be wiped in any hour. The others keep running until their turn. 0 is no limit.",
    default: 0,
    min: 0,
    max: 100_000,
  }),
  defaultEnvironmentKernelUrl: flag.url({
    description: "The kernel of the Environment named default, whenever that has to be created.",
    default: `${talosRelease}/vmlinuz-amd64`,
  }),
  defaultEnvironmentInitrdUrl: flag.url({
    description: "Its initial RAM disk.",
    default: `${talosRelease}/initramfs-amd64.xz`,
  }),
  createNatsAuthSecret: flag.boolean({
    description: "Make the Secret that --nats-auth-secret names, with a random password, if it is missing.",
  }),
  keyRotationInterval: flag.duration({
    description: "How often the token key, agent-api's TLS key and the webhook's certificate are replaced.",
    default: "720h",
    min: "1h",
  }),
  keyPropagationDelay: flag.duration({
    description:
      "How long a new key is published before it is used. Keep it above the time that the agent takes to boot.",
    default: "1h",
    min: "1s",
  }),
  webhookService: flag.custom({
    description: "The Service in --namespace that leads to --webhook-port. Without one, the webhooks are off.",
    default: "",
    placeholder: "NAME",
    parse: parseServiceName,
  }),
  webhookPort: flag.port({ description: "TCP port of the conversion and admission webhooks.", default: 9443 }),
  bindAddress: bindAddressFlag,
};
