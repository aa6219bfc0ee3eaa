import { join } from "node:path";
import { reservePort } from "@ingot/local-cluster";
import type { Flags, ServiceName } from "./options.ts";
import { serviceProcess, type ServiceProcess } from "./service-process.ts";

export interface Replica extends ServiceProcess {
  /** What it was first started with, which includes its ports. */
  readonly flags: Flags;
}

const listeningPorts = [
  "port",
  "legacy-port",
  "http-port",
  "dhcp-port",
  "pxe-port",
  "tftp-port",
  "agent-api-port",
  "webhook-port",
];

/** A copy of a service with ports, a cache and a log of its own, in `dir`. It advertises what the first one does. */
export async function replicaOf(name: ServiceName, first: Flags, changes: Flags, dir: string): Promise<Replica> {
  const own: Flags = { "health-addr": `127.0.0.1:${await reservePort()}` };
  for (const flag of listeningPorts) if (flag in first) own[flag] = await reservePort();
  if ("cache-dir" in first) own["cache-dir"] = join(dir, "cache");
  const flags = { ...first, ...own, ...changes };
  return Object.assign(serviceProcess(name, flags, dir), { flags });
}
