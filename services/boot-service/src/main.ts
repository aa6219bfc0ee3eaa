import { advertisementAt } from "@ingot/fleet";
import { messageOf } from "@ingot/kube";
import { createService } from "@ingot/service";
import { httpBindAddresses } from "./addresses.ts";
import { advertiser } from "./advertise.ts";
import { outbound } from "./assets/outbound.ts";
import { assetUpkeep } from "./assets/upkeep.ts";
import { createContext } from "./context.ts";
import { endpointCheck } from "./endpoint-check.ts";
import { flags } from "./flags.ts";
import { bootHttpServer } from "./http/server.ts";
import { offerWatch } from "./offer-watch.ts";
import { agentApiRelay } from "./relay.ts";
import { dhcpListeners } from "./udp/dhcp.ts";
import { tftpService } from "./udp/tftp.ts";
import { wireguardService } from "./udp/wireguard.ts";

const service = await createService({
  name: "boot-service",
  description:
    "Boots machines over the network: DHCP, TFTP, iPXE scripts, and the files of each Environment and Image.",
  flags,
  elects: true,
});

const refuseToStart = (error: unknown): never => service.usageError(messageOf(error));
const context = await createContext(service);
const wayOut = await Promise.resolve()
  .then(() => outbound(process.env, service.flags.assetMirror))
  .catch(refuseToStart);
const assets = assetUpkeep(service, context, wayOut);
const dhcp = context.addresses.pxeHost ? await dhcpListeners(context).catch(refuseToStart) : [];
const { agentApiUpstream: upstream, bindAddress: host, agentApiPort: port } = service.flags;
const onDrop = (reason: string): void => context.metrics.drops.inc({ protocol: "relay", reason });
const relay = upstream ? [agentApiRelay({ listen: { host, port }, upstream, log: service.log, onDrop })] : [];

// DHCP starts last and stops first, so that whatever it offers can be fetched.
await service.run([
  ...context.parts,
  assets.fetcher,
  service.elected(advertisementAt.lease, [advertiser(service, context), ...assets.statusWriters]),
  ...relay,
  ...httpBindAddresses(service.flags).map((address) => bootHttpServer(context, assets.store, address)),
  ...(service.flags.wireguardUpstream ? [wireguardService(context, service.flags.wireguardUpstream)] : []),
  ...(context.addresses.pxeBindAddress ? [tftpService(context, assets.store)] : []),
  offerWatch(context),
  ...(service.flags.expectLocalEndpoint ? [endpointCheck(service)] : []),
  ...dhcp,
]);
