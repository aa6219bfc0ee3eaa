import { durationPattern, group, type Schema } from "./schema.ts";

/** Flags that must agree with other objects of the chart, and the value that decides each. */
const reserved: Record<string, string> = {
  namespace: "the release's namespace",
  kubeconfig: "the pod's ServiceAccount",
  "health-addr": "healthPort",
  "nats-url": "global.nats.url",
  "nats-auth-secret": "global.nats.authSecret",
  "server-reboot-timeout": "global.serverRebootTimeout",
  "observe-only": "global.observeOnly",
  port: "the fixed port of its Service",
  "legacy-port": "the fixed port of its Service",
  "webhook-service": "webhook.enabled",
  "webhook-port": "the fixed port of its Service",
  "api-endpoint": "global.endpoint",
  "pxe-endpoint": "global.pxeEndpoint",
  "asset-mirror": "global.assetMirror",
  siderolink: "global.siderolink.enabled",
  "wireguard-port": "global.siderolink.wireguardPort",
  "http-port": "ports.http",
  "agent-api-port": "ports.agentApi",
  "dhcp-port": "exposure",
  "tftp-port": "exposure",
  "pxe-port": "exposure",
  "cache-dir": "cache",
  "image-registry": "kubernetesRegistry",
  "etcd-endpoints": "etcd.enabled",
  "token-header": "tokenHeader",
  helm: "its image",
  kustomize: "its image",
  "enable-leader-election": "the need for two pods to overlap in an upgrade",
};

/** Each flag in a service's `--help`, with the placeholder of its value. */
function flagsIn(help: string): [name: string, placeholder: string | undefined][] {
  return [...help.matchAll(/^ {2}--(?!help$|version$)([a-z\d-]+)(?: (\S+))?$/gm)].map(([, name = "", value]) => [
    name,
    value,
  ]);
}

function schemaFor(placeholder: string | undefined): Schema {
  if (placeholder === undefined) return { type: "boolean" };
  if (placeholder.includes("|")) return { enum: placeholder.split("|") };
  if (placeholder === "JSON") return { type: ["object", "string"], additionalProperties: { type: "string" } };
  if (placeholder === "DURATION") return { type: "string", pattern: durationPattern };
  if (placeholder === "N" || placeholder === "PORT") return { type: ["integer", "string"], pattern: String.raw`^\d+$` };
  // --set gives a fraction as a string.
  if (placeholder === "NUMBER" || placeholder === "0..1") {
    return { type: ["number", "string"], pattern: String.raw`^\d*\.?\d+$` };
  }
  return { type: "string" };
}

/** Reserved flags pass the schema, so that the template can say what to set instead. */
export function flagValues(help: string): Schema {
  const flags = flagsIn(help).map(([name, value]) => [name, name in reserved ? {} : schemaFor(value)] as const);
  return group(Object.fromEntries(flags), {
    description: "[Its flags](flags.md), by name without the dashes, such as `log-level: debug`.",
    default: {},
  });
}

export function reservedFlags(help: string): Record<string, string> {
  const names = new Set(flagsIn(help).map(([name]) => name));
  return Object.fromEntries(Object.entries(reserved).filter(([name]) => names.has(name)));
}
