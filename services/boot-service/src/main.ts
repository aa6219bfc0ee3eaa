import { isIPv4 } from "node:net";
import { messageOf } from "@ingot/kube";
import { createService } from "@ingot/service";
import { environmentAssets } from "./assets/environment-assets.ts";
import { createContext } from "./context.ts";
import { flags } from "./flags.ts";
import { bootHttpServer } from "./http/server.ts";
import { dhcpProxy } from "./udp/dhcp-proxy.ts";
import { tftpService } from "./udp/tftp.ts";

const service = await createService({
  name: "boot-service",
  description: "Boots machines over the network: proxy DHCP, TFTP, iPXE scripts, and the files of each Environment.",
  flags,
  elects: true,
});
if (!isIPv4(service.flags.bindAddress)) service.usageError("--bind-address must be an IPv4 address: PXE uses IPv4.");

const context = await createContext(service);
const assets = environmentAssets(service, context);
const proxy = await dhcpProxy(context).catch((error: unknown) => service.usageError(messageOf(error)));

// DHCP starts last and stops first, so that whatever it offers can be fetched.
await service.run([
  ...context.parts,
  assets.fetcher,
  service.elected("ingot-boot-service", [assets.statusWriter]),
  bootHttpServer(context, assets.store),
  tftpService(context),
  ...proxy,
]);
