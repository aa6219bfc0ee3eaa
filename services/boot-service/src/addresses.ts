import { isIPv4, isIPv6 } from "node:net";
import { formatHostPort, type HostPort } from "@ingot/endpoint";
import type { Settings } from "./flags.ts";

/** Where machines are told to find each service, as host:port. */
export interface Addresses {
  /** This service, for what runs before the kernel. That keeps to --pxe-endpoint, as many loaders have no IPv6. */
  boot: string;
  /** This service, for the agent. */
  endpoint: string;
  agentApi: string;
  metadata: string;
  /** Every way in which a user's own kernel arguments may spell the address of the config, and that of SideroLink. */
  aliases: { config: string[]; link: string[] };
  /** The host that DHCP names, which must be IPv4. Without one, no DHCP is answered. */
  pxeHost: string | undefined;
  /** Where DHCP and TFTP listen. Undefined if this service has no IPv4 address. */
  pxeBindAddress: string | undefined;
}

export function advertisedHttpPort({ apiPort, httpPort }: Settings): number {
  return apiPort ?? httpPort;
}

function pxeBindAddressOf({ bindAddress, pxeEndpoint = "" }: Settings): string | undefined {
  return bindAddress === "::" ? "0.0.0.0" : [bindAddress, pxeEndpoint].find((address) => isIPv4(address));
}

/** One IPv6 address leaves the loaders out, so HTTP then listens where DHCP does too. */
export function httpBindAddresses(settings: Settings): string[] {
  const { bindAddress } = settings;
  const second = isIPv6(bindAddress) && bindAddress !== "::" ? pxeBindAddressOf(settings) : undefined;
  return second ? [bindAddress, second] : [bindAddress];
}

export function addressesOf(settings: Settings): Addresses {
  const { apiEndpoint, pxeEndpoint } = settings;
  const own = (host: string): string => formatHostPort({ host, port: advertisedHttpPort(settings) });
  const at = (given: HostPort | undefined, port: number): string =>
    formatHostPort({ host: given?.host ? given.host : apiEndpoint, port: given?.port ?? port });
  const bootAliases = [apiEndpoint, ...(pxeEndpoint ? [pxeEndpoint] : []), ...settings.endpointAliases].map(own);
  const pxeBindAddress = pxeBindAddressOf(settings);
  return {
    boot: own(pxeEndpoint ?? apiEndpoint),
    endpoint: own(apiEndpoint),
    agentApi: at(settings.agentApiAddress, settings.agentApiPort),
    metadata: at(settings.metadataAddress, settings.metadataUpstream ? advertisedHttpPort(settings) : 8082),
    aliases: { config: settings.metadataUpstream ? bootAliases : [], link: settings.linkUpstream ? bootAliases : [] },
    pxeHost: pxeBindAddress && (pxeEndpoint ?? (isIPv6(apiEndpoint) ? undefined : apiEndpoint)),
    pxeBindAddress,
  };
}

/** What these settings leave out, where that may surprise. */
export function addressWarnings({ apiEndpoint, bindAddress }: Settings, { pxeHost }: Addresses): string[] {
  const noDhcp =
    "No DHCP is answered: it needs IPv4, and Ingot has no DHCPv6. Set --pxe-endpoint to an IPv4 address of this service, " +
    "or boot machines from virtual media or by your own DHCP server.";
  const unheard = `Machines are sent to ${apiEndpoint}, but this service listens on IPv4 only. Set --bind-address to ::.`;
  return [...(pxeHost ? [] : [noDhcp]), ...(isIPv6(apiEndpoint) && isIPv4(bindAddress) ? [unheard] : [])];
}
