import { servers, type Server } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { type FarmBmc, startBmcFarm } from "../../measure/bmc-farm.ts";
import { knownServer } from "../../measure/known-servers.ts";

const drivers = ["ipmi", "redfish", "management-api"] as const;

export interface DeadBmcs extends AsyncDisposable {
  /** Gives each a Server. */
  add(): Promise<void>;
  remove(): Promise<void>;
}

function specOf({ driver, host, port, user, password: pass }: FarmBmc): Pick<Server["spec"], "bmc" | "managementApi"> {
  if (driver === "management-api") return { managementApi: { endpoint: `${host}:${port}` } };
  const redfish = { interface: "redfish", tls: { insecureSkipVerify: true } } as const;
  return { bmc: { endpoint: host, port, user, pass, ...(driver === "redfish" && redfish) } };
}

/** BMCs that take packets and connections and never answer, a third for each driver, after the `first` known Servers. */
export async function startDeadBmcs(kube: Client, first: number, count: number): Promise<DeadBmcs> {
  const dead = Array.from({ length: count }, (_, index) => {
    const { uuid, bmc } = knownServer(first + index);
    return { uuid, ...bmc, password: bmc.pass, driver: drivers[index % drivers.length], dead: true };
  });
  const farm = await startBmcFarm(dead);
  return {
    async add() {
      const drafts = dead.map((bmc) => ({
        metadata: { name: bmc.uuid },
        spec: { accepted: false, hardware: { system: { uuid: bmc.uuid } }, ...specOf(bmc) },
      }));
      await Promise.all(drafts.map((draft) => kube.create(servers, draft)));
    },
    async remove() {
      await Promise.all(dead.map(({ uuid }) => kube.delete(servers, uuid)));
    },
    [Symbol.asyncDispose]: () => farm[Symbol.asyncDispose](),
  };
}
