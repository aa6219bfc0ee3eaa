import { join } from "node:path";
import { formatHostPort } from "@ingot/endpoint";
import { reservePort } from "@ingot/local-cluster";
import type { BootFiles } from "./assets.ts";
import { ingotNamespace } from "./endpoints.ts";
import { type Flags, type ServiceName, serviceNames, type StackOptions } from "./options.ts";

/** Where machines reach the services, each as host:port. */
export type Listeners = Record<"http" | "dhcp" | "pxe" | "tftp" | "metadata" | "agentApi", string>;

export interface Surroundings {
  dir: string;
  /** Makes the kubeconfig of a service that has these flags. */
  kubeconfigFor: (service: ServiceName, flags: Flags) => Promise<string>;
  natsUrl: string;
  ipxeDir: string;
  shimDir: string | undefined;
  agentDir: string;
  /** The paths of helm and kustomize, by name. */
  renderers: Flags;
  environmentUrls: BootFiles;
}

/** Chooses the ports, and tells each service where the others are. */
export async function wire(
  { set = {}, host = "127.0.0.1", ipv6Host, standardPorts = false }: StackOptions,
  around: Surroundings,
): Promise<{ listeners: Listeners; flags: Record<ServiceName, Flags> }> {
  // A port that the caller sets is also the one advertised. The service itself refuses one that is no number.
  const portOf = async (service: ServiceName, flag: string, standard: number): Promise<string> =>
    String(set[service]?.[flag] ?? (standardPorts ? standard : await reservePort()));
  const http = await portOf("boot-service", "http-port", 8081);
  const dhcp = await portOf("boot-service", "dhcp-port", 67);
  const pxe = await portOf("boot-service", "pxe-port", 4011);
  const tftp = await portOf("boot-service", "tftp-port", 69);
  const metadata = await portOf("metadata-service", "port", 8082);
  const agentApi = await portOf("agent-api", "port", 8083);
  const link = await portOf("link-service", "port", 8085);
  const tunnel = set["link-service"]?.tunnel ?? "none";
  const legacyAgent = await portOf("agent-api", "legacy-port", 8084);

  const endpoint = ipv6Host ?? host;
  const at = (port: string, on = endpoint): string => formatHostPort({ host: on, port: Number(port) });
  const everywhere = ipv6Host ? "::" : "0.0.0.0";
  const bind = { "bind-address": standardPorts ? everywhere : endpoint };
  const flags: Record<ServiceName, Flags> = {
    controller: {
      // The API server calls the webhooks by URL, so this only names the certificate.
      "webhook-service": "ingot-controller",
      "webhook-port": await reservePort(),
      "bind-address": "127.0.0.1",
      "default-environment-kernel-url": around.environmentUrls.kernel,
      "default-environment-initrd-url": around.environmentUrls.initrd,
    },
    "agent-api": { ...bind, port: agentApi, "legacy-port": legacyAgent, "metadata-upstream": at(metadata) },
    "boot-service": {
      ...bind,
      "api-endpoint": endpoint,
      ...(ipv6Host && { "pxe-endpoint": host }),
      "api-port": http,
      "http-port": http,
      "dhcp-port": dhcp,
      "pxe-port": pxe,
      "tftp-port": tftp,
      "expect-local-endpoint": true,
      "agent-api-address": at(agentApi),
      "metadata-address": at(metadata),
      siderolink: true,
      "link-upstream": at(link),
      "metadata-upstream": at(metadata),
      "legacy-agent-upstream": at(legacyAgent),
      "ipxe-dir": around.ipxeDir,
      ...(around.shimDir !== undefined && { "shim-dir": around.shimDir }),
      "agent-dir": around.agentDir,
      "cache-dir": join(around.dir, "boot-cache"),
    },
    "metadata-service": { ...bind, port: metadata, siderolink: true },
    "power-service": { "media-url": `http://${at(http)}` },
    "link-service": {
      ...bind,
      port: link,
      "api-endpoint": endpoint,
      "api-port": http,
      // WireGuard needs root, so unless it is asked for, loopback addresses stand in for the tunnel's.
      ...(tunnel === "none" && { tunnel, "node-subnet": "127.83.0.0/16" }),
      "events-port": await portOf("link-service", "events-port", 4002),
      "logs-port": await portOf("link-service", "logs-port", 4001),
    },
    "control-plane-service": {},
    "addon-service": around.renderers,
    // People's tokens cross it in plain HTTP, so it stays on loopback wherever the machines are.
    console: { "bind-address": "127.0.0.1", port: await reservePort() },
  };
  for (const name of serviceNames) {
    const shared = { namespace: ingotNamespace, "nats-url": around.natsUrl };
    flags[name] = { ...shared, "health-addr": `127.0.0.1:${await reservePort()}`, ...flags[name], ...set[name] };
  }
  await Promise.all(
    serviceNames.map(async (name) => {
      if (!("kubeconfig" in flags[name])) flags[name].kubeconfig = await around.kubeconfigFor(name, flags[name]);
    }),
  );
  return {
    flags,
    listeners: {
      http: at(http),
      dhcp: at(dhcp, host),
      pxe: at(pxe, host),
      tftp: at(tftp, host),
      metadata: at(metadata),
      agentApi: at(agentApi),
    },
  };
}
