import { createServer } from "node:http";
import { siderolinkFlag, timelineOf, watchBootKeys } from "@ingot/fleet";
import { bindAddressFlag, createService, flag, httpServer } from "@ingot/service";
import { metadataApp } from "./app.ts";

const service = await createService({
  name: "metadata-service",
  description: "Serves each machine its claim's config, and hears from it when it is installed.",
  flags: {
    bindAddress: bindAddressFlag,
    port: flag.port({ description: "TCP port of /configdata and /installed.", default: 8082 }),
    siderolink: siderolinkFlag,
  },
});

const keys = watchBootKeys(service);
const timeline = timelineOf(service);
const server = createServer(metadataApp(service, () => keys.current().ring, timeline));

await service.run([
  timeline,
  keys,
  httpServer({ name: "the metadata listener", server, host: service.flags.bindAddress, port: service.flags.port }),
]);
