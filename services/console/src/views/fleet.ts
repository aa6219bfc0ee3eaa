import { type Server, servers } from "@ingot/api";
import { timeOf } from "@ingot/events";
import { diagnoseStranger, glanceAt, summaryOf } from "@ingot/operations";
import type { MachineEvent } from "@ingot/proto";
import type { ServerRowSchema, StrangerSchema, WatchFleetResponseSchema } from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import type { Boots } from "../boots.ts";
import { isStranded, visibleClaims } from "./claims.ts";
import { diagnosisOf, glanceOf, perObject, type Plain } from "./parts.ts";

type Row = Plain<typeof ServerRowSchema>;

const strangersShown = 50;
const strangerLifeMs = 24 * 60 * 60_000;

export const rowOf = perObject((server: Server): Row => {
  const { name, reason: _, memoryMiB, ...summary } = summaryOf(server);
  const { overrideCode, wipeCode } = server.status ?? {};
  const glance = glanceOf(glanceAt(server));
  return {
    ...summary,
    key: name,
    uid: server.metadata.uid,
    memoryBytes: memoryMiB * 2 ** 20,
    glance,
    overrideCode,
    wipeCode,
  };
});

function rowWith(server: Server, bootFault: MachineEvent | undefined): Row {
  return bootFault ? { ...rowOf(server), glance: glanceOf(glanceAt(server, bootFault)) } : rowOf(server);
}

function strangersBeside(rows: readonly Row[], boots: Boots): Plain<typeof StrangerSchema>[] {
  const known = new Set(rows.flatMap(({ macs = [] }) => macs));
  const now = Date.now();
  return Iterator.from(boots.unnamed())
    .map(([mac, steps]) => ({ mac, steps, lastMs: Math.max(...steps.map(timeOf)) }))
    .filter(({ mac, lastMs }) => !known.has(mac) && now - lastMs < strangerLifeMs)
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
  const rows = (await sight.all(servers)).map((server) =>
    rowWith(server, boots.faultOf(server, rowOf(server).macs ?? [])),
  );
  // Taken first: that some claims are out of sight says nothing about the servers.
  const notes = [...sight.notes, ...(boots.fault ? [`Failed network boots do not show. ${boots.fault}`] : [])];
  const stuckClaims = (await visibleClaims(sight)).filter(isStranded).length;
  return { rows, notes, strangers: strangersBeside(rows, boots), stuckClaims };
}
