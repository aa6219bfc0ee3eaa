import { lookup } from "node:dns/promises";
import type { Server } from "@ingot/api";
import { architecturesOf, type BootClient, bootClientOf, type BootOffer, type DhcpMessage } from "@ingot/dhcp";
import { vendorClassArchitectures } from "@ingot/dhcp";
import { advertisedHttpPort } from "../addresses.ts";
import { uefiBuilds } from "../boot-files.ts";
import type { Context } from "../context.ts";
import { discPath } from "../uefi/disc-route.ts";
import { uefiProgramFor } from "../uefi/program-for.ts";

/**
 * What DHCP tells a machine to load, as a proxy and as a server. It runs for every DHCP message.
 * `why` is for the timeline, when UEFI firmware is offered another program than the fleet's.
 */
export type OfferFor = (
  server: Server | undefined,
  request: DhcpMessage,
  client: BootClient | undefined,
  role: "proxy" | "server",
) => BootOffer & { why?: string };

/** DHCP has room only for an address, and firmware may have no DNS. */
export async function ownAddress({ addresses: { pxeHost = "" } }: Context): Promise<string> {
  const { address } = await lookup(pxeHost, 4).catch((cause: unknown) => {
    throw new Error(`${pxeHost} has no IPv4 address, which DHCP needs. Give one in --pxe-endpoint.`, { cause });
  });
  return address;
}

export function bootClientOfRequest(request: DhcpMessage): BootClient | undefined {
  const named = architecturesOf(request);
  return bootClientOf(request, named.length > 0 ? named : vendorClassArchitectures(request));
}

export function bootOffers(context: Context, address: string): OfferFor {
  const { settings, files } = context;
  const base = `http://${address}:${advertisedHttpPort(settings)}`;
  const programs = Object.entries(files.offered).map(
    ([platform, tftpName]) => [platform, { tftpName, url: `${base}/tftp/${tftpName}` }] as const,
  );
  const offer = { serverAddress: address, scriptUrl: `${base}/boot.ipxe`, programs: Object.fromEntries(programs) };

  return (server, request, client, role) => {
    const mac = request.chaddr;
    if (!client || client.loader === "ipxe" || client.platform === "bios") return offer;

    const grubFindsIngot = role === "server" || client.loader === "http";
    const choice = uefiProgramFor(context, { platform: client.platform, mac, server, grubFindsIngot });
    if (!choice) return offer;
    const { tftpName, isShim, why } = choice;
    if (tftpName === files.offered[client.platform] && why === undefined) return offer;
    const path = isShim ? discPath(request, uefiBuilds[client.platform].architecture) : `/tftp/${tftpName}`;
    return { ...offer, programs: { [client.platform]: { tftpName, url: base + path } }, why };
  };
}
