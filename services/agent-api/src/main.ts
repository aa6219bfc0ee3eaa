import { ClusterClients } from "@ingot/clusters";
import { Fleet, timelineOf, watchBootKeys } from "@ingot/fleet";
import { createService } from "@ingot/service";
import { refusalsCounter } from "./attestation/denied.ts";
import { acceptanceCounter } from "./auto-accept.ts";
import { flags } from "./flags.ts";
import { legacyRoutes } from "./legacy/routes.ts";
import { OrderStreams } from "./orders.ts";
import { routes } from "./routes.ts";
import { rpcServers } from "./server.ts";
import { Unaccepted } from "./unaccepted.ts";
import { Turns } from "./turns.ts";
import { wipedDisksCounter } from "./wipes.ts";

const service = await createService({
  name: "agent-api",
  description: "Serves the agents on booting machines: registration, attestation, orders, reports and joins.",
  flags,
});
const fleet = new Fleet(service.kube);
const context = {
  ...service,
  fleet,
  unaccepted: new Unaccepted({ ...service, fleet }),
  keys: watchBootKeys(service),
  timeline: timelineOf(service),
  turns: new Turns(service.metrics),
  clusters: new ClusterClients(service.kube),
  refusals: refusalsCounter(service.metrics),
  wipedDisks: wipedDisksCounter(service.metrics),
  accepted: acceptanceCounter(service),
};
const streams = new OrderStreams(context);

await service.run([
  context.timeline,
  context.keys,
  context.clusters,
  ...context.fleet.parts,
  ...rpcServers(context, routes(context, streams), legacyRoutes(context)),
  // Last, so that it stops first: open streams would hold up the drain.
  streams,
]);
