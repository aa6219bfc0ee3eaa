import { createService } from "@ingot/service";
import { createContext } from "./context.ts";
import { flags } from "./flags.ts";
import { includedEtcd } from "./stores/included-etcd.ts";
import { storeController } from "./stores/reconcile.ts";
import { tenantController } from "./tenant/controller.ts";

const service = await createService({
  name: "control-plane-service",
  description: "Runs the control planes of other clusters as pods, and keeps their data apart in shared stores.",
  flags,
  elects: true,
});
const context = createContext(service);

await service.run([
  context.tenants,
  ...context.stores.parts,
  context.secrets,
  context.services.cache,
  context.ingresses.cache,
  context.deployments.cache,
  context.clusters,
  service.elected("ingot-control-plane-service", [
    ...(service.flags.etcdEndpoints.length > 0 ? [includedEtcd(context)] : []),
    storeController(context),
    tenantController(context),
  ]),
]);
