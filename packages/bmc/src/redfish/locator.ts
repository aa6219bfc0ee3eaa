import { allowedOf, at, linksAt, listAt } from "./json.ts";
import { isDeclined, lacks } from "./refusal.ts";
import type { Resource, Visit } from "./visit.ts";
import { complete, patch } from "./writes.ts";

function waysToSet({ body }: Resource, on: boolean): object[] {
  // On Dell's machines "Lit" is the everyday state, and only blinking stands out.
  const states = allowedOf(on ? ["Blinking", "Lit"] : ["Off"], listAt(body, "IndicatorLED@Redfish.AllowableValues"));
  return [
    ...(at(body, "LocationIndicatorActive") === undefined ? [] : [{ LocationIndicatorActive: on }]),
    ...(at(body, "IndicatorLED") === undefined ? [] : states.map((IndicatorLED) => ({ IndicatorLED }))),
  ];
}

/** A resource may show the LED and not let it be set, so each place and property is tried in turn. */
export async function setLocator(visit: Visit, system: Resource, on: boolean): Promise<void> {
  for (const link of [system.path, ...linksAt(system.body, "Links", "Chassis")]) {
    const place = link === system.path ? system : await visit.find(link);
    if (!place) continue;
    for (const body of waysToSet(place, on)) {
      const reply = await patch(visit, place, body);
      if (!isDeclined(reply)) return complete(visit, "switch the locator LED", reply);
    }
  }
  throw lacks(visit.host, "locator LED that can be set", "Find the machine by its serial number.");
}
