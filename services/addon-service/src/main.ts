import { createService } from "@ingot/service";
import { createContext } from "./context.ts";
import { flags } from "./flags.ts";
import { placementController } from "./placement/controller.ts";
import { crdWatch, route } from "./routing.ts";
import { reconcileAddon } from "./summaries/addon.ts";
import { reconcileCompliance } from "./summaries/compliance.ts";

const service = await createService({
  name: "addon-service",
  description: "Keeps add-ons on clusters, once they have passed every policy that applies there.",
  flags,
  elects: true,
});
const context = createContext(service);
const queues = {
  placements: placementController(context),
  addons: service.controller({ name: "addons", reconcile: (key) => reconcileAddon(context, key) }),
  compliances: service.controller({ name: "addon-compliances", reconcile: (key) => reconcileCompliance(context, key) }),
};
route(context, queues);

await service.run([
  context.engine,
  ...context.directory.caches,
  ...Object.values(context.sources.caches),
  crdWatch(context),
  context.compliances,
  context.addons,
  context.placements,
  service.elected("ingot-addon-service", Object.values(queues)),
]);
