import { Fleet, timelineOf } from "@ingot/fleet";
import { createService } from "@ingot/service";
import { Counter } from "prom-client";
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
const inspections = new Counter({
  name: "ingot_bmc_inspections_total",
  help: "Times that a BMC was asked for the hardware of a Server that has none, by what came of it.",
  labelNames: ["outcome"],
  registers: [service.metrics],
});
const context = { ...service, fleet, timeline, inspections };

await service.run([timeline, ...fleet.parts, ...powerParts(context, shareOf(service))]);
