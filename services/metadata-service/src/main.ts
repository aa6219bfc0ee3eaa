import { createServer } from "node:http";
import { observeOnlyFlag, siderolinkFlag, timelineOf, watchBootKeys, watchLink } from "@ingot/fleet";
import { bindAddressFlag, createService, flag, httpServer } from "@ingot/service";
import { metadataApp } from "./app.ts";
import { directoryOf } from "./directory.ts";

const service = await createService({
  name: "metadata-service",
  description: "Serves each machine its config, and hears from it when it is installed.",
  flags: {
    bindAddress: bindAddressFlag,
    port: flag.port({ description: "TCP port of the config routes and /installed.", default: 8082 }),
    configAuth: flag.enum({
      description:
        "What /configdata asks of a machine. With none, as in Sidero, anyone who knows the UUID of a bound machine gets its config.",
      values: ["token", "none"],
      default: "token",
    }),
    siderolink: siderolinkFlag,
    observeOnly: observeOnlyFlag,
  },
});

const keys = watchBootKeys(service);
const timeline = timelineOf(service);
const directory = directoryOf(service.kube);
const link = service.flags.siderolink ? watchLink(service) : undefined;
const open = service.flags.configAuth === "none";
if (open) service.log.warn("--config-auth=none: configs, with their keys, are served to anyone who knows a UUID");

const options = {
  ring: () => keys.current().ring,
  directory,
  open,
  observeOnly: service.flags.observeOnly,
  link: link && (() => link.current()),
};
const server = createServer(metadataApp(service, options, timeline));

await service.run([
  timeline,
  keys,
  directory,
  ...(link ? [link] : []),
  httpServer({ name: "the metadata listener", server, host: service.flags.bindAddress, port: service.flags.port }),
]);
