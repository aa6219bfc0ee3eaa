import { isIPv6 } from "node:net";
import { bootFromDiskMethods, uefiPrograms } from "@ingot/api";
import { reachableHost } from "@ingot/endpoint";
import { observeOnlyFlag, siderolinkFlag } from "@ingot/fleet";
import { checkedArgs } from "@ingot/lifecycle";
import { bindAddressFlag, flag, type FlagValues } from "@ingot/service";
import { parseMacList } from "./filter/mac-list.ts";

function parseEndpoint(text: string): string {
  const host = reachableHost(text);
  if (host) return host;
  throw new Error("expected the IP address or host name at which machines reach this service, without a port");
}

function parsePxeEndpoint(text: string): string | undefined {
  if (text === "") return undefined;
  const host = reachableHost(text);
  if (host && !isIPv6(host)) return host;
  throw new Error("expected an IPv4 address or a host name, without a port: Ingot has no DHCPv6");
}

const upstreamFlags = {
  agentApiUpstream: flag.hostPort({
    description: "Where this service reaches agent-api. With it, connections to --agent-api-port are relayed there.",
  }),
  agentApiPort: flag.port({ description: "Port that is relayed to --agent-api-upstream.", default: 8083 }),
  metadataUpstream: flag.hostPort({
    description:
      "Where this service reaches metadata-service. With it, the config routes and /installed are forwarded there.",
  }),
  legacyAgentUpstream: flag.hostPort({
    description: "Where this service reaches agent-api's --legacy-port. With it, api.Agent calls are forwarded there.",
  }),
  linkUpstream: flag.hostPort({
    description: "Where this service reaches link-service. With it, SideroLink's Provision calls are forwarded there.",
  }),
  wireguardUpstream: flag.hostPort({
    description:
      "A name for every replica of link-service, and its WireGuard port. With it, tunnels are relayed there.",
  }),
  wireguardPort: flag.port({ description: "UDP port that is relayed to --wireguard-upstream.", default: 51_821 }),
};

export const flags = {
  apiEndpoint: flag.custom({
    description: "IP address or host name at which machines reach this service.",
    required: true,
    env: ["API_ENDPOINT"],
    placeholder: "HOST",
    // Sidero's manifests write "-" to mean the variable.
    parse: (text: string) => parseEndpoint(text === "-" ? (process.env.API_ENDPOINT ?? "") : text),
  }),
  pxeEndpoint: flag.custom({
    description:
      "IPv4 address or host name for DHCP, TFTP and boot loaders. The default is --api-endpoint, unless that is IPv6.",
    placeholder: "HOST",
    parse: parsePxeEndpoint,
  }),
  endpointAliases: flag.custom({
    description:
      "Other names of --api-endpoint, separated by commas. An Environment's own talos.config or siderolink.api that uses one gets its token.",
    default: "",
    placeholder: "HOSTS",
    parse: (text: string) =>
      text
        .split(/[\s,]+/)
        .filter(Boolean)
        .map(parseEndpoint),
  }),
  expectLocalEndpoint: flag.boolean({
    description: "Warn, and say so in a metric, while --api-endpoint is not an address of this host.",
    default: false,
  }),
  apiPort: flag.integer({
    description: "HTTP port that machines are told to use. The default is --http-port.",
    min: 1,
    max: 65_535,
  }),
  httpPort: flag.port({ description: "Port to serve HTTP and Sidero's gRPC services on.", default: 8081 }),
  bindAddress: bindAddressFlag,
  dhcpPort: flag.port({ description: "Port for DHCP, as a proxy and as the server of Subnets.", default: 67 }),
  pxePort: flag.port({ description: "Port that firmware asks after an offer.", default: 4011 }),
  tftpPort: flag.port({ description: "Port to serve TFTP on.", default: 69 }),
  maxTftpTransfers: flag.integer({
    description: "TFTP transfers at once. When all are taken, the address that has the most gives way.",
    default: 4096,
    min: 1,
  }),
  maxHttpConnections: flag.integer({
    description: "Connections to --http-port, and so downloads, at once. They are shared in the same way.",
    default: 10_000,
    min: 1,
  }),
  disableDhcpProxy: flag.boolean({
    description: "Answer no DHCP, not even for Subnets, because your own DHCP server names the boot file.",
  }),
  dhcpInterfaces: flag.custom({
    description: "Interfaces on which to answer DHCP broadcasts, separated by commas. The default is all.",
    default: "",
    placeholder: "NAMES",
    parse: (text: string) => text.split(/[\s,]+/).filter(Boolean),
  }),
  allowMacs: flag.custom({
    description: "Answer only these machines: MACs, or prefixes such as 52:54:00, separated by commas.",
    default: "",
    placeholder: "MACS",
    parse: parseMacList,
  }),
  denyMacs: flag.custom({
    description: "Never answer these machines: MACs or prefixes, separated by commas. It beats --allow-macs.",
    default: "",
    placeholder: "MACS",
    parse: parseMacList,
  }),
  knownServersOnly: flag.boolean({
    description: "Answer only machines that have a Server or a reservation. No new machine is discovered.",
  }),
  offerTimeout: flag.duration({
    description: "How long a machine has to come for a boot that it was offered, before that is reported.",
    default: "2m",
  }),
  extraAgentKernelArgs: flag.custom({
    description: "Kernel arguments for the agent, separated by spaces. Each replaces built-in ones with its key.",
    default: "",
    placeholder: "ARGS",
    // Sidero's manifests write "-" for none.
    parse: (text: string) => (text === "-" ? [] : checkedArgs([text])),
  }),
  observeOnly: observeOnlyFlag,
  bootFromDiskMethod: flag.enum({
    description: "How iPXE hands over to the disk, unless the Server or its class says otherwise.",
    values: bootFromDiskMethods,
    default: "ipxe-exit",
  }),
  agentApiAddress: flag.hostPort({
    description: "Where machines reach agent-api. The default is --api-endpoint with --agent-api-port.",
  }),
  metadataAddress: flag.hostPort({
    description:
      "Where machines reach metadata-service. The default is --api-endpoint with port 8082, or this service if it forwards.",
  }),
  ...upstreamFlags,
  siderolink: siderolinkFlag,
  assetMirror: flag.url({
    description: "Fetch an Environment's or Image's http(s)://HOST/PATH from this URL plus /HOST/PATH.",
  }),
  ipxeDir: flag.string({
    description: "Folder with iPXE's undionly.kpxe, snponly.efi and ipxe.efi, and the Arm builds in arm64/.",
    default: "/usr/lib/ipxe",
  }),
  shimDir: flag.string({
    description: "Folder with the signed shimx64.efi, grubnetx64.efi and gcdx64.efi, for Secure Boot.",
    default: "/usr/lib/ingot/shim",
  }),
  uefiProgram: flag.enum({
    description: "What UEFI firmware is offered, unless its Server says otherwise or it turns out to need shim.",
    values: uefiPrograms,
    default: "snp",
  }),
  embedScript: flag.boolean({
    description: "Build the bootstrap script into iPXE, so that it comes here whatever DHCP tells it to load.",
    default: true,
  }),
  agentDir: flag.string({
    description: "Folder with the agent's vmlinuz and initramfs.xz in amd64/ and arm64/.",
    default: "/usr/lib/ingot/agent",
  }),
  cacheDir: flag.string({
    description: "Folder in which this replica keeps the files of Environments and Images.",
    default: "/var/cache/ingot",
  }),
};

export type Settings = FlagValues<typeof flags>;
