import type { Server } from "@ingot/api";
import { glanceAt, summaryOf } from "@ingot/operations";
import type { ServerRowSchema } from "@ingot/proto/console";
import type { Boots } from "../boots.ts";
import { glanceOf, perObject, type Plain } from "./parts.ts";

export type Row = Plain<typeof ServerRowSchema>;

/** By the Server alone. */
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

export function serverRowOf(server: Server, boots: Boots): Row {
  const row = rowOf(server);
  const fault = boots.faultOf(server, row.macs ?? []);
  return fault ? { ...row, glance: glanceOf(glanceAt(server, fault)) } : row;
}
