import { formatHostPort, type HostPort } from "@ingot/service";
import type { Settings } from "./flags.ts";

/** Where machines are told to find each service, as host:port. */
export interface Addresses {
  boot: string;
  agentApi: string;
  metadata: string;
}

export function advertisedHttpPort({ apiPort, httpPort }: Settings): number {
  return apiPort ?? httpPort;
}

export function addressesOf(settings: Settings): Addresses {
  const at = (given: HostPort | undefined, port: number): string =>
    formatHostPort({ host: given?.host ? given.host : settings.apiEndpoint, port: given?.port ?? port });
  return {
    boot: at(undefined, advertisedHttpPort(settings)),
    agentApi: at(settings.agentApiAddress, settings.agentApiPort),
    metadata: at(settings.metadataAddress, settings.metadataUpstream ? advertisedHttpPort(settings) : 8082),
  };
}
