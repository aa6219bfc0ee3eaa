import { emptyChassis, startManagementApi, startRedfishBmc, startSimulatedBmc } from "@ingot/simulator";
import type { FarmBmc, FarmCounts } from "./bmc-farm.ts";

interface Running {
  quirks: { dead: boolean };
  commands: { name: string; changes: boolean }[];
  logins?: { outcome: string }[];
}

const running: Running[] = [];
const totals = { reads: 0, logins: 0, refusedLogins: 0, changes: 0 };

function start({ driver = "ipmi", host, port, user, password, on }: FarmBmc): Promise<Running> {
  const common = { chassis: emptyChassis(on), host, port };
  if (driver === "management-api") return startManagementApi(common);
  if (driver === "redfish") return startRedfishBmc({ ...common, user, password });
  return startSimulatedBmc({ ...common, users: [{ name: user, password }] });
}

/** Empties the BMCs' logs, which would otherwise drop their oldest entries. */
function count(): FarmCounts {
  const read = new Set<Running>();
  for (const bmc of running) {
    for (const { name, changes } of bmc.commands.splice(0)) {
      totals.changes += Number(changes);
      if (name !== "power status") continue;
      totals.reads++;
      read.add(bmc);
    }
    for (const { outcome } of bmc.logins?.splice(0) ?? [])
      totals[outcome === "accepted" ? "logins" : "refusedLogins"]++;
  }
  return { ...totals, bmcsRead: read.size };
}

async function answer(toStart: FarmBmc[]): Promise<void> {
  for (const wanted of toStart) {
    const bmc = await start(wanted);
    bmc.quirks.dead = wanted.dead ?? false;
    running.push(bmc);
  }
  process.send?.(count());
}

process.on("message", (toStart: FarmBmc[]) => void answer(toStart)).on("disconnect", () => process.exit());
