import { lookup } from "node:dns/promises";
import type { Server } from "@ingot/api";
import type { BootOffer } from "@ingot/dhcp";
import { advertisedHttpPort } from "../addresses.ts";
import type { Context } from "../context.ts";

/** What DHCP tells a machine to load, as a proxy and as a server. It runs for every DHCP message. */
export type OfferFor = (server: Server | undefined) => BootOffer;

export async function bootOffers({ settings, addresses, files }: Context): Promise<OfferFor> {
  // DHCP has room only for an address, and firmware may have no DNS.
  const { pxeHost = "" } = addresses;
  const { address } = await lookup(pxeHost, 4).catch((cause: unknown) => {
    throw new Error(`${pxeHost} has no IPv4 address, which DHCP needs. Give one in --pxe-endpoint.`, { cause });
  });
  const base = `http://${address}:${advertisedHttpPort(settings)}`;
  const programs = Object.entries(files.offered).map(
    ([platform, tftpName]) => [platform, { tftpName, url: `${base}/tftp/${tftpName}` }] as const,
  );
  const offer = { serverAddress: address, scriptUrl: `${base}/boot.ipxe`, programs: Object.fromEntries(programs) };
  return () => offer;
}
