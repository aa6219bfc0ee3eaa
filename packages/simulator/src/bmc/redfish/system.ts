import { decodeUuid, encodeUuid } from "@ingot/smbios";
import type { PowerAction } from "../chassis.ts";
import type { PowerControl } from "../power-control.ts";
import { bootOverride } from "./boot-override.ts";
import { fault, link, paths, type Answer, type Change, type Json, type Node, type Tree, type Wiring } from "./tree.ts";

const settingsPath = `${paths.system}/Settings`;
const infoPath = `${paths.system}/ResetActionInfo`;
const resetOf = (system: string): string => `${system}/Actions/ComputerSystem.Reset`;
const swapped = (uuid: string): string => decodeUuid(encodeUuid(uuid, { major: 3, minor: 0 }), { major: 2, minor: 5 });

/** The machine's System and Chassis, and the Systems beside it. `parts` is more for the System's body. */
export function systems(wiring: Wiring, power: PowerControl): (parts: Json) => Tree {
  const { chassis, quirks } = wiring;
  const boot = bootOverride(wiring);
  let isLit = false;

  function reset({ ResetType: type }: Json): Change | Answer {
    const actions: Record<string, PowerAction> = {
      On: "on",
      ForceOn: "on",
      ForceOff: "off",
      GracefulShutdown: "shutdown",
      ForceRestart: "cycle",
      PushPowerButton: chassis.isOn() ? "shutdown" : "on",
    };
    const action = quirks.resetTypes.includes(String(type)) ? actions[String(type)] : undefined;
    if (!action) return fault(400, "ActionParameterNotSupported", type);
    if (!power.pending() && action === (chassis.isOn() ? "on" : "off")) return fault(409, "NoOperation");
    return { name: `power ${action}`, run: () => power.order(action) };
  }

  function locator(place: "system" | "chassis"): Json {
    if (quirks.locatorOn !== place) return {};
    return { [quirks.locatorProperty]: quirks.locatorProperty === "IndicatorLED" ? (isLit ? "Lit" : "Off") : isLit };
  }

  function setLocator(place: "system" | "chassis", body: Json): Change | Answer {
    const values: unknown[] = quirks.locatorProperty === "IndicatorLED" ? ["Off", "Lit"] : [false, true];
    const index = values.indexOf(body[quirks.locatorProperty]);
    if (quirks.locatorOn !== place || index < 0) return fault(400, "PropertyValueNotInList");
    return { name: `locator ${index ? "on" : "off"}`, run: () => chassis.setLocator((isLit = index === 1)) };
  }

  function powerState(): string {
    const pending = power.pending();
    if (pending) return pending === "on" || pending === "cycle" ? "PoweringOn" : "PoweringOff";
    return chassis.isOn() ? "On" : "Off";
  }

  return (parts) => {
    const { uuid } = chassis.describe();
    const spelt = quirks.uuid === "swapped" && uuid ? swapped(uuid) : uuid;
    const others = quirks.otherSystems.map((kind, index) => neighbour(kind, index, spelt));
    const allowed = {
      action: { "ResetType@Redfish.AllowableValues": quirks.resetTypes },
      actionInfo: { "@Redfish.ActionInfo": infoPath },
      nowhere: {},
    };
    const settings: Node = { body: { Boot: boot.show() }, PATCH: (body) => boot.change({ ...(body.Boot as Json) }) };
    return {
      ...Object.fromEntries(others),
      [paths.systems]: { members: [...others.map(([path]) => path), paths.system] },
      [paths.system]: {
        body: {
          Id: "1",
          SystemType: "Physical",
          UUID: quirks.uuid === "none" ? null : spelt?.toUpperCase(),
          PowerState: powerState(),
          Boot: boot.show(),
          Actions: { "#ComputerSystem.Reset": { target: resetOf(paths.system), ...allowed[quirks.resetTypesIn] } },
          Links: { Chassis: [link(paths.chassis)], ManagedBy: [link(paths.manager)] },
          ...(quirks.bootInSettings && { "@Redfish.Settings": { SettingsObject: link(settingsPath) } }),
          ...locator("system"),
          ...parts,
        },
        PATCH(body) {
          if (!body.Boot) return setLocator("system", body);
          return quirks.bootInSettings ? fault(400, "PropertyNotWritable", "Boot") : boot.change(body.Boot as Json);
        },
      },
      ...(quirks.bootInSettings && { [settingsPath]: settings }),
      [resetOf(paths.system)]: { POST: reset },
      [infoPath]: { body: { Parameters: [{ Name: "ResetType", AllowableValues: quirks.resetTypes }] } },
      [paths.chassis]: { body: { Id: "1", ...locator("chassis") }, PATCH: (body) => setLocator("chassis", body) },
    };
  };
}

/** It is always on, and takes no command. */
function neighbour(kind: "baseboard" | "node" | "twin", index: number, ownUuid: string | undefined): [string, Node] {
  const path = `${paths.systems}/${kind}${index}`;
  const UUID = kind === "twin" ? ownUuid : `aaaaaaaa-bbbb-4ccc-8ddd-${String(index).padStart(12, "0")}`;
  const ofHost = { Boot: {}, Actions: { "#ComputerSystem.Reset": { target: resetOf(path) } } };
  return [path, { body: { SystemType: "Physical", PowerState: "On", UUID, ...(kind !== "baseboard" && ofHost) } }];
}
