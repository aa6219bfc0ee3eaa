import { choice, durationPattern, group, list, port, type Schema, text, toggle } from "./schema.ts";

const octet = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const hostName = String.raw`([A-Za-z\d][\w-]*\.)*[A-Za-z][\w-]*\.?`;
// boot-service checks the rest of the form. This has at least two colons, so no host with a port passes for it.
const ipv6 = String.raw`([\da-fA-F]{0,4}:){2,7}[\da-fA-F]{0,4}`;
const ipv4OrName = String.raw`${octet}(\.${octet}){3}|${hostName}`;
const httpUrl = { pattern: String.raw`^(https?://\S+)?$` };
const registry = { pattern: String.raw`^([\w.-]+(:\d+)?(/[a-z\d._-]+)*/?)?$` };

export const imageTag = { pattern: String.raw`^(\w[\w.-]*)?$` };
export const objectName = { pattern: String.raw`^([a-z\d]([a-z\d.-]*[a-z\d])?)?$` };

/** `global`. Only the charts that tell machines the endpoint demand one. */
export function globalValues(needsEndpoint: boolean): Schema {
  const endpoint: Schema = {
    type: "string",
    description:
      "Required. The IP address or host name at which machines reach boot-service, without a port or brackets.",
    pattern: `^(${ipv4OrName}|${ipv6})$`,
    not: { enum: ["0.0.0.0", "::"] },
  };
  const fields = {
    endpoint: needsEndpoint ? endpoint : { type: "string" },
    pxeEndpoint: text(
      "With an [IPv6 endpoint](../addresses.md#ipv6), the IPv4 one for DHCP, TFTP and boot loaders.",
      "",
      {
        pattern: `^(${ipv4OrName})?$`,
        not: { enum: ["0.0.0.0"] },
      },
    ),
    serverRebootTimeout: text("How long a machine may be silent before it is restarted.", "20m", {
      pattern: durationPattern,
    }),
    observeOnly: toggle(
      "Switch, wipe and install nothing, and [report what would be done](../migrating.md#observe-only).",
      false,
    ),
    imageRegistry: text("Every image, NATS's too, is pulled as REGISTRY/NAME. It may have a path.", "", registry),
    releaseRegistry: text("Where Ingot's own images are, unless `imageRegistry` is set.", "localhost/ingot", registry),
    imageTag: text("The tag of Ingot's own images. Empty means the chart's version.", "", imageTag),
    imagePullPolicy: choice("For every image.", ["IfNotPresent", "Always", "Never"]),
    imagePullSecrets: list("Secrets for pulling images, each as a name or as `{name: NAME}`.", {
      ...group({ name: { type: "string" } }, { required: ["name"] }),
      type: ["string", "object"],
    }),
    assetMirror: text("An Environment's `https://HOST/PATH` is fetched from `MIRROR/HOST/PATH`.", "", httpUrl),
    proxy: group({
      http: text("The proxy for http downloads. BMC and API server traffic never uses one.", "", httpUrl),
      https: text("The proxy for https downloads.", "", httpUrl),
      noProxy: text("Hosts to reach directly, separated by commas. The cluster's own are always added.", ""),
    }),
    clusterDomain: text("The cluster's DNS domain, which is never reached by proxy.", "cluster.local", objectName),
    privateCA: text("PEM certificates that every service trusts, besides the public ones.", "", {
      pattern: "^$|-----BEGIN CERTIFICATE-----",
      not: { pattern: "PRIVATE KEY-----" },
    }),
    siderolink: group({
      enabled: toggle("Install link-service, and tell Talos machines to [connect to it](../siderolink.md).", false),
      wireguardPort: port("The UDP port of WireGuard, at the endpoint. With node ports, it must be one.", 51_821),
    }),
    nats: group({
      url: text("An outside NATS with JetStream, without a login. Needs `nats.enabled: false`.", "", {
        pattern: String.raw`^((nats|tls)://[^\s@]+)?$`,
      }),
      authSecret: text(
        "Your Secret with `user` and `password`, or for an outside NATS `token` or `creds`. Without it, the included NATS gets a random password.",
        "",
        objectName,
      ),
    }),
  };
  return group(fields, needsEndpoint ? { required: ["endpoint"] } : {});
}
