import { servers, type Server } from "@ingot/api";
import { keyOf, secrets, secretText, type Client, type Ref } from "@ingot/kube";
import { matchMachine, namesFor, type Identity } from "@ingot/lifecycle";
import type { HostPort } from "@ingot/service";

/** What the operator says about the machine. */
export interface Description {
  uuid?: string;
  mac?: string[];
  bmc?: Partial<HostPort> & { host: string };
  bmcSecret?: Ref;
  managementApi?: string;
}

/** The name of the machine's Server, or the name that a new one gets. */
export async function nameOf(kube: Client, identity: Identity): Promise<string> {
  const all = await kube.list(servers);
  const match = matchMachine(identity, all);
  if (match.kind === "known") return match.server.metadata.name;
  // A typing mistake would make a second Server, and leave the true one to be wiped.
  const similar = match.kind === "new" ? match.twins : match.servers;
  const [name] = namesFor(identity);
  if (name && similar.length === 0 && !all.some(({ metadata }) => metadata.name === name)) return name;
  const names = similar.map(keyOf).join(", ") || (name ?? "");
  throw new Error(
    `This may be the machine of Server ${names}, but the MACs do not settle it. Check them, or name the Server.`,
  );
}

export function hardwareOf({ uuid, macs }: Identity): Server["spec"]["hardware"] {
  return { system: { uuid }, network: { interfaceCount: macs.length, interfaces: macs.map((mac) => ({ mac })) } };
}

/** The fields of a Server's spec that say how to switch it. Empty if none was given. */
export async function powerSpecOf(
  kube: Client,
  given: Description,
): Promise<Pick<Server["spec"], "bmc" | "managementApi">> {
  const { bmc, bmcSecret, managementApi } = given;
  if (!bmc || !bmcSecret) return managementApi ? { managementApi: { endpoint: managementApi } } : {};
  const secret = await kube.get(secrets, bmcSecret);
  if (!secretText(secret, "user") || !secretText(secret, "pass")) {
    throw new Error(`There is no Secret ${keyOf(bmcSecret)} with the keys user and pass. Put the BMC's login there.`);
  }
  const from = (key: string): { secretKeyRef: Required<Ref> & { key: string } } => ({
    secretKeyRef: { namespace: bmcSecret.namespace ?? "", name: bmcSecret.name, key },
  });
  return { bmc: { endpoint: bmc.host, port: bmc.port, userFrom: from("user"), passFrom: from("pass") } };
}
