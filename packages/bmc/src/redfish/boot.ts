import type { PxeMode } from "../bmc.ts";
import { BmcError } from "../error.ts";
import type { Reply } from "./http.ts";
import { allowedOf, at, linkAt, listAt } from "./json.ts";
import { isDeclined, lacks } from "./refusal.ts";
import type { Resource, Visit } from "./visit.ts";
import { complete, patch } from "./writes.ts";

const enabledKey = "BootSourceOverrideEnabled";
const targetKey = "BootSourceOverrideTarget";
const modeKey = "BootSourceOverrideMode";
const modeNames = { uefi: "UEFI", bios: "Legacy" } as const;
// Supermicro's virtual drive is a USB one, and its "Cd" means a drive that is built in.
const targets = { network: ["Pxe"], media: ["UsbCd", "Cd"] };

export async function bootOnce(
  visit: Visit,
  system: Resource,
  from: keyof typeof targets,
  mode?: PxeMode,
): Promise<void> {
  const settings = await visit.find(linkAt(system.body, "@Redfish.Settings", "SettingsObject"));
  // A settings resource may hold other things only, such as the lasting boot order.
  const holdsOverride = at(settings?.body, "Boot", targetKey) !== undefined;
  const places = !settings ? [system] : holdsOverride ? [settings, system] : [system, settings];
  const allowed = (key: string): unknown[] =>
    places.flatMap(({ body }) => listAt(body, "Boot", `${key}@Redfish.AllowableValues`));

  const [target] = allowedOf(targets[from], allowed(targetKey));
  // A lasting override is never set instead: it would send the installed machine back to the installer.
  if (!target || allowedOf(["Once"], allowed(enabledKey)).length === 0) {
    throw lacks(visit.host, `one-time ${from} boot`, "Update its firmware, or reach it by IPMI.");
  }
  const override = { [enabledKey]: "Once", [targetKey]: target };
  const [modeName] = allowedOf(mode ? [modeNames[mode]] : [], allowed(modeKey));

  let firstRefusal: Reply | undefined;
  for (const place of places) {
    // Some BMCs take any mention of the mode as a change to the firmware's set-up, and some refuse it.
    const current = at(place.body, "Boot", modeKey);
    const needsMode = modeName !== undefined && current !== undefined && current !== modeName;
    for (const boot of needsMode ? [{ ...override, [modeKey]: modeName }, override] : [override]) {
      const reply = await patch(visit, place, { Boot: boot });
      // The task of a settings resource waits for the very boot that it is about.
      if (place === settings && reply.status === 202) return;
      if (isDeclined(reply)) {
        firstRefusal ??= reply;
        continue;
      }
      await complete(visit, `set a ${from} boot`, reply);
      return confirm(visit, place === system ? [system] : [place, system], target);
    }
  }
  if (firstRefusal) await complete(visit, `set a ${from} boot`, firstRefusal);
}

async function confirm(visit: Visit, places: Resource[], target: string): Promise<void> {
  for (const { path } of places) {
    const boot = at((await visit.get(path)).body, "Boot");
    if ((at(boot, targetKey) ?? target) === target && at(boot, enabledKey) !== "Disabled") return;
  }
  throw new BmcError(
    "CommandFailed",
    `The BMC at ${visit.host} accepted the boot device ${target}, and does not show it. If this lasts, reset it.`,
  );
}
