import { metalMachines } from "@ingot/api";
import { timelineOf } from "@ingot/fleet";
import { createService, httpServer } from "@ingot/service";
import { eventRoutes } from "./events/routes.ts";
import { flags } from "./flags.ts";
import { grpcServer } from "./grpc.ts";
import { logReceiver } from "./logs/receiver.ts";
import { metersIn } from "./metrics.ts";
import { Nodes } from "./nodes.ts";
import { provisionRoutes } from "./provision/routes.ts";
import { Secrets } from "./secrets.ts";
import { removeDevice } from "./tunnel/device.ts";
import { Tunnel } from "./tunnel/tunnel.ts";

const service = await createService({
  name: "link-service",
  description: "SideroLink: gives Talos machines a WireGuard tunnel, and receives their events and logs through it.",
  elects: true,
  flags,
});
const { bindAddress: host, port, eventsPort, logsPort, tunnel: kind, nodeSubnet } = service.flags;
if ((kind === "none") !== (nodeSubnet !== undefined)) {
  service.usageError("--tunnel=none and --node-subnet go together. Give both or neither.");
}
if (kind !== "none") await removeDevice();

const context = {
  ...service,
  nodes: new Nodes(service.kube),
  secrets: new Secrets(service),
  timeline: timelineOf(service),
  meters: metersIn(service.metrics),
};
// They only add names to log lines, so nothing waits for them.
const owners = service.kube.cache(metalMachines, { optional: true });
const tunnel = new Tunnel(context, [
  { name: "the event sink", port: eventsPort, serve: (subnet) => grpcServer(context, eventRoutes(context, subnet)) },
  { name: "the log receiver", port: logsPort, serve: () => logReceiver(context, owners) },
]);

await service.run([
  context.timeline,
  { name: owners.name, start: () => void owners.start().catch(() => undefined), stop: () => owners.stop() },
  ...context.secrets.caches,
  ...context.nodes.parts,
  service.elected("ingot-link-service", [context.secrets.writer, tunnel]),
  context.secrets.known,
  httpServer({ name: "the provisioning API", server: grpcServer(context, provisionRoutes(context)), host, port }),
]);
