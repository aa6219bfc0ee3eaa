import { servers } from "@ingot/api";
import { timeOf } from "@ingot/events";
import { diagnoseStranger } from "@ingot/operations";
import type { StrangerSchema, WatchFleetResponseSchema } from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import { type Boots, memoryMs } from "../boots.ts";
import { claimRows, isStranded } from "./claims.ts";
import { diagnosisOf, type Plain } from "./parts.ts";
import { type Row, serverRowOf } from "./server-row.ts";

const strangersShown = 50;

function strangersBeside(rows: readonly Row[], boots: Boots): Plain<typeof StrangerSchema>[] {
  const known = new Set(rows.flatMap(({ macs = [] }) => macs));
  const now = Date.now();
  return Iterator.from(boots.unnamed())
    .map(([mac, steps]) => ({ mac, steps, lastMs: Math.max(...steps.map(timeOf)) }))
    .filter(({ mac, lastMs }) => !known.has(mac) && now - lastMs < memoryMs)
    .take(strangersShown)
    .map(({ mac, steps, lastMs }) => ({
      mac,
      lastSeen: new Date(lastMs).toISOString(),
      diagnosis: diagnosisOf(diagnoseStranger(steps, now)),
    }))
    .toArray();
}

export async function lookAtFleet(
  sight: Sight,
  boots: Boots,
): Promise<Plain<typeof WatchFleetResponseSchema> & { rows: Row[] }> {
  const rows = (await sight.all(servers)).map((server) => serverRowOf(server, boots));
  // Taken first: that some claims are out of sight says nothing about the servers.
  const notes = [...sight.notes, ...(boots.fault ? [`Failed network boots do not show. ${boots.fault}`] : [])];
  const stuckClaims = (await claimRows(sight)).filter(isStranded).length;
  return { rows, notes, strangers: strangersBeside(rows, boots), stuckClaims };
}
