import { Fleet, timelineOf } from "@ingot/fleet";
import { createService } from "@ingot/service";
import { flags } from "./flags.ts";
import { powerParts } from "./reconcile.ts";
import { shareOf } from "./share.ts";

const service = await createService({
  name: "power-service",
  description: "Reads each Server's power, and carries out the controller's power requests through its BMC.",
  flags,
});
const fleet = new Fleet(service.kube);
const timeline = timelineOf(service);

await service.run([timeline, ...fleet.parts, ...powerParts({ ...service, fleet, timeline }, shareOf(service))]);
