import type { Server } from "@ingot/api";
import { splitHostPort } from "@ingot/endpoint";
import { tokenLifetimes } from "@ingot/fleet";
import { type Guest, NetworkError, type Nic, planLinks } from "@ingot/guest-config";
import { allocationOf, parseMac, providerIdOf, recordsOf } from "@ingot/lifecycle";
import { type KeyRing, signToken } from "@ingot/pki/tokens";
import { likeliestMac } from "@ingot/subnet";
import type { Request } from "express";
import type { Gathered } from "./config-data.ts";
import { Refusal } from "./refusal.ts";

/** Where the machine reaches this service, as HOST:PORT. It is written into nothing but that machine's own config. */
export function addressAskedAt(request: Request): string {
  const host = request.get("x-forwarded-host") ?? request.get("host") ?? "";
  const address = [host, `${host}:80`].find((each) => splitHostPort(each)?.host);
  if (address) return address;
  throw new Refusal(
    "HostInvalid",
    "The Host header is no HOST:PORT. Use the URL from the machine's kernel command line.",
  );
}

function nicsOf({ server }: Gathered): Nic[] {
  const interfaces = server.spec.hardware?.network?.interfaces ?? [];
  return interfaces.flatMap(({ name = "", mac: given = "", speed, lldp }) => {
    const mac = parseMac(given);
    return mac ? [{ name, mac, hasLink: Boolean(speed ?? lldp) }] : [];
  });
}

/** It fetches nothing, so a config cannot be used to prolong the access to itself. */
function reportToken({ metadata: { name, uid } }: Server, install: string, ring: KeyRing): string {
  return signToken(ring, { purpose: "report", server: name, uid, allocation: install }, tokenLifetimes.report);
}

export function guestOf(gathered: Gathered, { address, ring }: { address: string; ring: KeyRing }): Guest {
  const { server, binding, owner, config, network, bootedMac } = gathered;
  const { holder } = recordsOf(server);
  const instanceId = holder?.install?.id ?? allocationOf(binding);
  const mac = network?.mac ?? parseMac(server.spec.boot?.mac ?? "") ?? bootedMac ?? likeliestMac(server);
  try {
    if (!mac) throw new NetworkError("The Server lists no interface. Boot the machine into the agent once.");
    return {
      instanceId,
      hostname: owner.hostname,
      providerId: providerIdOf(holder?.replaces ?? server.metadata.name),
      sshAuthorizedKeys: (owner.sshAuthorizedKeys ?? []).map((key) => key.trim()),
      links: planLinks(owner.network ?? {}, nicsOf(gathered), { ...network, mac, isIpv6: address.startsWith("[") }),
      ntp: network?.ntp ?? [],
      userData: config,
      installedUrl: `http://${address}/installed?token=${reportToken(server, instanceId, ring)}`,
      isNode: owner.isNode,
      reportsIn: holder?.install !== undefined,
    };
  } catch (error) {
    throw error instanceof NetworkError ? new Refusal("NetworkInvalid", `spec.network: ${error.message}`) : error;
  }
}
