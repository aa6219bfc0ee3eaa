import { type BootClient, bootClientOf, type Platform } from "./boot-client.ts";
import { type DhcpMessage, DhcpOption } from "./message.ts";

export interface BootOffer {
  /** The IPv4 address at which clients reach port 4011 and TFTP. */
  serverAddress: string;
  /** What a running iPXE is told to load. */
  scriptUrl: string;
  /** Each platform's boot program. A platform that is absent gets no answer. */
  programs: Partial<Record<Platform, { tftpName: string; url: string }>>;
}

export interface BootFile {
  client: BootClient;
  file: string;
}

export type NoBootFile = "not-a-boot-client" | "bad-client-uuid" | "unknown-architecture" | "architecture-not-offered";

/** What a client is told to load, by a proxy and by a server alike. */
export function chooseBootFile(request: DhcpMessage, architectures: number[], offer: BootOffer): BootFile | NoBootFile {
  if (architectures.length === 0) return "not-a-boot-client";
  const uuid = request.options.get(DhcpOption.clientUuid);
  if (uuid && (uuid.length !== 17 || uuid[0] !== 0)) return "bad-client-uuid";

  const client = bootClientOf(request, architectures);
  if (!client) return "unknown-architecture";
  const program = offer.programs[client.platform];
  if (!program) return "architecture-not-offered";

  // Once loaded, iPXE runs DHCP again. Offered the program a second time it would load itself for ever.
  const file = { pxe: program.tftpName, http: program.url, ipxe: offer.scriptUrl }[client.loader];
  return { client, file };
}
