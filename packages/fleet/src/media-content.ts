import type { Environment, Server } from "@ingot/api";
import { type Boot, type MachineVariables, parseMac, parseUuid } from "@ingot/lifecycle";
import { likeliestMac } from "@ingot/subnet";

/** What decides the bytes of a Server's ISO, as far as both power-service and boot-service can know it. */
export interface MediaContent {
  target: "agent" | "environment";
  uid: string;
  allocation: string;
  /** What iPXE would have said of the machine. */
  variables: MachineVariables;
  network: unknown[];
  environment: [uid: string, generation: number | undefined] | undefined;
}

export function usesVirtualMedia({ spec }: Server): boolean {
  return spec.boot?.method === "virtualMedia";
}

/** `environment` is the one that `boot` names, if it exists. */
export function mediaContent(
  server: Server,
  boot: Boot & { kind: MediaContent["target"] },
  environment: Environment | undefined,
): MediaContent {
  const { hardware, hostname = "", boot: { mac = "", vlan, address, router, dns } = {} } = server.spec;
  const uuid = parseUuid(hardware?.system?.uuid ?? "") ?? parseUuid(server.metadata.name) ?? "";
  return {
    target: boot.kind,
    uid: server.metadata.uid,
    allocation: boot.allocation,
    variables: {
      uuid,
      // The agent can look for its interface, which holds even after a cable was moved. An installer must be told.
      mac: parseMac(mac) ?? (boot.kind === "environment" ? likeliestMac(server) : undefined) ?? "",
      serial: hardware?.system?.serialNumber ?? "",
      hostname,
      domain: "",
    },
    network: [vlan, address, router, dns],
    environment: environment && [environment.metadata.uid, environment.metadata.generation],
  };
}
