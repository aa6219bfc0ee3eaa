import { describeCause } from "./explain.ts";
import { isDone, wantedPower } from "./power.ts";
import { assess, isPaused, type Machine } from "./situation.ts";

export const withheldActions = ["Wipe", "Install", "PowerOn", "PowerOff"] as const;

export interface Withheld {
  action: (typeof withheldActions)[number];
  message: string;
}

export const observeOnlyNotice = "Ingot is in observe-only mode.";

/** Whether booting its Environment would install the machine. One that is installed and always boots it just runs. */
export function isDueToInstall(machine: Machine): boolean {
  return assess(machine).state === "provisioning";
}

function powerWithheld(machine: Machine): Withheld | undefined {
  const { server } = machine;
  const wanted = wantedPower(machine);
  if (!wanted || (isDone(server, wanted.purpose) && !wanted.keepOn)) return undefined;
  const power = server.status?.power;
  if (wanted.action === "off" && power === "on") {
    return { action: "PowerOff", message: "Ingot would switch it off, because it is clean." };
  }
  if (wanted.action !== "on" || power !== "off") return undefined;
  const why = wanted.keepOn ? ", because it is in use" : " to look at its disks, and wipe them only if they are blank";
  return { action: "PowerOn", message: `Ingot would switch it on${why}.` };
}

/** What Ingot would do to the machine next, if it were not in observe-only mode. */
export function withheld(machine: Machine): Withheld | undefined {
  if (isPaused(machine.server)) return undefined;
  const situation = assess(machine);
  switch (situation.state) {
    case "accepted":
      return { action: "Wipe", message: describeCause("Accepted") };
    case "blank":
      return { action: "Wipe", message: describeCause("FoundBlank") };
    case "releasing":
      return { action: "Wipe", message: describeCause("Released") };
    case "wiping":
      return { action: "Wipe", message: describeCause(situation.order.cause) };
    case "reserved":
    case "provisioning":
      return { action: "Install", message: "Ingot would have it boot its Environment, and serve its config." };
    default:
      return powerWithheld(machine);
  }
}
