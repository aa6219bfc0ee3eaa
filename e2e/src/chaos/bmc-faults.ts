import type { BmcQuirks } from "@ingot/simulator";
import type { Rig } from "./hall.ts";
import type { BmcFault } from "./plan.ts";
import { until } from "./waiting.ts";
import type { World } from "./world.ts";

const sound = { failsPowerCommands: false, ignorePowerCommands: 0, powerChangeMs: 0, reportsPower: "truth" } as const;

const switches = (command: string | undefined): boolean => command === "power on" || command === "power off";
const reads = (command: string | undefined): boolean => command === "power status";

/** How each fault is brought about, and which request shows it to Ingot. */
const ways: Record<
  BmcFault["kind"],
  { quirks: Partial<BmcQuirks>; isMet: (command: string | undefined, isOn: boolean) => boolean }
> = {
  hangs: { quirks: {}, isMet: () => true },
  fails: { quirks: { failsPowerCommands: true }, isMet: switches },
  ignores: { quirks: { ignorePowerCommands: Infinity }, isMet: switches },
  "is late": { quirks: { powerChangeMs: 3000 }, isMet: switches },
  "says on": { quirks: { reportsPower: "on" }, isMet: (command, isOn) => reads(command) && !isOn },
  "says off": { quirks: { reportsPower: "off" }, isMet: (command, isOn) => reads(command) && isOn },
};

/** The fault counts, and its time begins to run, only once Ingot has met it. It ends with the storm at the latest. */
export async function upsetBmc(
  { journal, signal }: World,
  rig: Rig,
  { kind, afterMs, forMs }: BmcFault,
): Promise<void> {
  const dueAt = performance.now() + afterMs;
  if (afterMs > 0) await until(() => !journal.storm || performance.now() >= dueAt, signal);
  if (rig.bmcFault || !journal.storm) return;

  const { quirks, isMet } = ways[kind];
  let endsAt = Infinity;
  Object.assign(rig.bmc.quirks, quirks);
  rig.bmcFault = (command) => {
    if (endsAt === Infinity && isMet(command, rig.machine.state !== "off")) {
      endsAt = performance.now() + forMs;
      journal.happened(rig.name, `BMC ${kind}`);
      if (kind === "says on") rig.needs.add("a look");
    }
    return kind === "hangs";
  };
  await until(() => !journal.storm || performance.now() >= endsAt, signal);

  Object.assign(rig.bmc.quirks, sound);
  rig.bmcFault = undefined;
  // A BMC that hung comes back by restarting.
  if (kind === "hangs") rig.bmc.reset();
  if (endsAt < Infinity) journal.note(rig.name, "its BMC is sound again");
}
