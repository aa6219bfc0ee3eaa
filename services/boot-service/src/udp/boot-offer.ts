import { lookup } from "node:dns/promises";
import type { Server } from "@ingot/api";
import type { BootOffer } from "@ingot/dhcp";
import { advertisedHttpPort } from "../addresses.ts";
import type { Context } from "../context.ts";

/** What DHCP tells a machine to load, as a proxy and as a server. It runs for every DHCP message. */
export type OfferFor = (server: Server | undefined) => BootOffer;

export async function bootOffers({ settings, files }: Context): Promise<OfferFor> {
  // DHCP has room only for an address, and firmware may have no DNS.
  const { address } = await lookup(settings.apiEndpoint, 4).catch((cause: unknown) => {
    throw new Error(`--api-endpoint ${settings.apiEndpoint} has no IPv4 address. Give the address itself.`, { cause });
  });
  const base = `http://${address}:${advertisedHttpPort(settings)}`;
  const programs = Object.entries(files.offered).map(
    ([platform, tftpName]) => [platform, { tftpName, url: `${base}/tftp/${tftpName}` }] as const,
  );
  const offer = { serverAddress: address, scriptUrl: `${base}/boot.ipxe`, programs: Object.fromEntries(programs) };
  return () => offer;
}
