import { formatHostPort, type HostPort } from "@ingot/service";
import type { Settings } from "./flags.ts";

/** Where machines are told to find each service, as host:port. */
export interface Addresses {
  boot: string;
  agentApi: string;
  metadata: string;
  /** Every way in which a user's own kernel arguments may spell the address of the config, and that of SideroLink. */
  aliases: { config: string[]; link: string[] };
}

export function advertisedHttpPort({ apiPort, httpPort }: Settings): number {
  return apiPort ?? httpPort;
}

export function addressesOf(settings: Settings): Addresses {
  const at = (given: HostPort | undefined, port: number): string =>
    formatHostPort({ host: given?.host ? given.host : settings.apiEndpoint, port: given?.port ?? port });
  const hosts = [settings.apiEndpoint, ...settings.endpointAliases];
  const bootAliases = hosts.map((host) => formatHostPort({ host, port: advertisedHttpPort(settings) }));
  return {
    boot: at(undefined, advertisedHttpPort(settings)),
    agentApi: at(settings.agentApiAddress, settings.agentApiPort),
    metadata: at(settings.metadataAddress, settings.metadataUpstream ? advertisedHttpPort(settings) : 8082),
    aliases: { config: settings.metadataUpstream ? bootAliases : [], link: settings.linkUpstream ? bootAliases : [] },
  };
}
