import type { Power, PowerReading } from "../bmc.ts";
import { BmcError } from "../error.ts";
import type { Reply } from "./http.ts";
import { allowedOf, at, listAt, stringAt } from "./json.ts";
import { isSuccess, lacks, refusal } from "./refusal.ts";
import { resetAction } from "./systems.ts";
import type { Resource, Visit } from "./visit.ts";
import { complete } from "./writes.ts";

const readings = new Map<string | undefined, PowerReading>([
  ["On", "on"],
  ["Paused", "on"],
  ["Off", "off"],
  ["PoweringOn", "changing"],
  ["PoweringOff", "changing"],
]);

const stateOf = (system: Resource): string | undefined => stringAt(system.body, "PowerState");

export function powerOf(visit: Visit, system: Resource): PowerReading {
  const reading = readings.get(stateOf(system));
  if (reading) return reading;
  throw new BmcError("BadResponse", `The BMC at ${visit.host} names no known power state. If this lasts, reset it.`);
}

export async function setPower(visit: Visit, system: Resource, to: Power): Promise<void> {
  const reading = powerOf(visit, system);
  // Many BMCs refuse to enter the state that they are in.
  if (reading === to || (to === "on" && stateOf(system) === "PoweringOn")) return;
  // The button toggles, so it is pressed only from a settled state. It never stands in for a forced power-off.
  const types = to === "off" ? ["ForceOff"] : ["On", "ForceOn", ...(reading === "off" ? ["PushPowerButton"] : [])];
  const reply = await reset(visit, system, types);
  if (!isSuccess(reply) && (await hasReached(visit, system, to))) return;
  await complete(visit, `power ${to}`, reply);
}

export async function shutDown(visit: Visit, system: Resource): Promise<void> {
  const reading = powerOf(visit, system);
  if (reading === "off" || stateOf(system) === "PoweringOff") return;
  const reply = await reset(visit, system, ["GracefulShutdown", ...(reading === "on" ? ["PushPowerButton"] : [])]);
  // A task would last until the operating system is down, which may be never, so none is waited for.
  if (!isSuccess(reply) && !(await hasReached(visit, system, "off"))) throw refusal(visit.host, "shut down", reply);
}

async function hasReached(visit: Visit, system: Resource, power: Power): Promise<boolean> {
  return powerOf(visit, await visit.get(system.path)) === power;
}

/** Sends the first of `types` that the BMC allows. */
async function reset(visit: Visit, system: Resource, types: string[]): Promise<Reply> {
  const action = at(system.body, "Actions", resetAction);
  const link = stringAt(action, "target");
  if (!link) throw lacks(visit.host, "way to switch this System", "Check that the endpoint names the host's System.");
  const [type] = allowedOf(types, await allowedTypes(visit, action));
  if (type) return visit.send({ method: "POST", link, body: { ResetType: type } });
  // Some BMCs list only what can be done at the moment.
  if (powerOf(visit, system) === "changing") {
    throw new BmcError("Busy", `The BMC at ${visit.host} is still changing the power. If this lasts, reset it.`);
  }
  throw lacks(visit.host, `reset type ${types.join(" or ")}`, "Update its firmware, or reach it by IPMI.");
}

async function allowedTypes(visit: Visit, action: unknown): Promise<unknown[]> {
  const inline = listAt(action, "ResetType@Redfish.AllowableValues");
  if (inline.length > 0) return inline;
  const info = await visit.find(stringAt(action, "@Redfish.ActionInfo"));
  const parameter = listAt(info?.body, "Parameters").find((each) => at(each, "Name") === "ResetType");
  return listAt(parameter, "AllowableValues");
}
