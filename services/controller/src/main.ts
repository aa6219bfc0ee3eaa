import { createService } from "@ingot/service";
import { bindingController } from "./bindings.ts";
import { builtInController } from "./built-ins.ts";
import { Allocator } from "./claims/reconcile.ts";
import { serverClaimKind } from "./claims/server-claims.ts";
import { classController } from "./classes/reconcile.ts";
import { clusterApi } from "./cluster-api/parts.ts";
import { otherClusters } from "./clusters/parts.ts";
import { createContext } from "./context.ts";
import { debuggingController } from "./debugging.ts";
import { flags } from "./flags.ts";
import { keyController } from "./keys/reconcile.ts";
import { natsAuthController } from "./nats-auth.ts";
import { pools } from "./pools/reconcile.ts";
import { serverController } from "./servers/reconcile.ts";
import { addressController } from "./subnets/addresses.ts";
import { subnetController, subnetMetrics } from "./subnets/status.ts";
import { webhookCertificate } from "./webhook/certificate.ts";
import { webhookParts } from "./webhook/server.ts";

const service = await createService({
  name: "controller",
  description: "Takes each Server through its life, gives servers to claims, and looks after pools and their nodes.",
  flags,
  elects: true,
});
if (service.flags.createNatsAuthSecret && !service.flags.natsAuthSecret) {
  service.usageError("--create-nats-auth-secret needs the Secret's name. Add --nats-auth-secret NAME.");
}
const policy = {
  rebootTimeoutMs: service.flags.serverRebootTimeout,
  maxAttempts: service.flags.maxWipeAttempts,
  observeOnly: service.flags.observeOnly,
};
const context = createContext(service, policy, service.flags.maxReleaseWipesPerHour);
const webhook = service.flags.webhookService ? webhookCertificate(service) : undefined;
const keys = keyController(service, webhook);
const allocator = new Allocator(context);
const capi = clusterApi(context, allocator, service.metrics);
const clusters = otherClusters(context, service.metrics);
const nodePools = pools(context);
subnetMetrics(context, service.metrics);

await service.run([
  context.timeline,
  ...keys.caches,
  ...(webhook ? webhookParts(service, webhook) : []),
  ...context.fleet.parts,
  ...context.networks.parts,
  context.classes,
  context.environments,
  context.images,
  context.claims,
  context.metalMachines,
  ...capi.caches,
  clusters.cache,
  ...nodePools.caches,
  service.elected("ingot-controller", [
    keys.controller,
    ...(service.flags.createNatsAuthSecret ? natsAuthController(service) : []),
    builtInController(context, {
      kernelUrl: service.flags.defaultEnvironmentKernelUrl,
      initrdUrl: service.flags.defaultEnvironmentInitrdUrl,
    }),
    serverController(context),
    classController(context),
    allocator.controller("claims", serverClaimKind(context)),
    ...capi.controllers,
    ...(policy.observeOnly ? [] : [clusters.controller]),
    nodePools.controller,
    bindingController(context),
    subnetController(context),
    addressController(context),
    debuggingController(service),
  ]),
]);
