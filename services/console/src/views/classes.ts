import { type Server, serverClasses, servers } from "@ingot/api";
import { serverNameOf, testsOf } from "@ingot/operations";
import { type ClassRow_CapacitySchema, type ClassRowSchema, Standing } from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import { visibleClaims } from "./claims.ts";
import type { Plain } from "./parts.ts";
import { rowOf } from "./server-row.ts";

function capacityOf(members: readonly (Server | undefined)[]): Plain<typeof ClassRow_CapacitySchema> {
  const free = members
    .flatMap((server) => (server ? rowOf(server) : []))
    .filter(({ phase, glance }) => phase === "Available" && glance?.standing === Standing.FINE);
  const sum = (field: "cores" | "memoryBytes" | "diskBytes"): number =>
    free.reduce((all, row) => all + (row[field] ?? 0), 0);
  return { servers: free.length, cores: sum("cores"), memoryBytes: sum("memoryBytes"), diskBytes: sum("diskBytes") };
}

export async function lookAtClasses(sight: Sight): Promise<{ rows: Plain<typeof ClassRowSchema>[]; notes: string[] }> {
  const classes = await sight.all(serverClasses);
  const fleet = await sight.visible(servers);
  const byName = new Map(fleet?.map((server) => [server.metadata.name, server]));
  const unserved = (await visibleClaims(sight)).filter((claim) => !serverNameOf(claim));
  const waiting = Map.groupBy(unserved, ({ spec }) => spec.serverClassRef?.name);
  const rows = classes.map((serverClass) => {
    const { serversAvailable = [], serversInUse = [], conditions } = serverClass.status ?? {};
    return {
      key: serverClass.metadata.name,
      tests: testsOf(serverClass).map(([words]) => words),
      inUse: serversInUse.length,
      idle: serversAvailable.length,
      free: fleet && capacityOf(serversAvailable.map((name) => byName.get(name))),
      waitingClaims: waiting.get(serverClass.metadata.name)?.length,
      fault: conditions?.[0]?.message,
    };
  });
  return { rows, notes: sight.notes };
}
