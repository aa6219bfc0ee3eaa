import { cp } from "node:fs/promises";
import { join } from "node:path";
import { type Server, servers } from "@ingot/api";
import { type Secret, secretData } from "@ingot/kube";
import { wipeCodeOf } from "@ingot/lifecycle";
import { eventually, tempDir } from "@ingot/local-cluster";
import { Site } from "../site/site.ts";
import { type Entry, writeToEtcd } from "./etcd-writer.ts";
import { digestOf, knownServer, uuidOf } from "./identities.ts";

/** A Server and its BMC's Secret, whole: with their managedFields, which weigh on every list and watch. */
type Pair = [Server, Secret];

async function takeSample(site: Site): Promise<Pair> {
  const { uuid, macs, address } = knownServer(0);
  const machine = await site.available({ uuid, macs, addresses: [`${address}/8`] });
  await eventually(async () => {
    const { status } = await site.server(machine);
    if (status?.power !== "off") throw new Error("The sample machine has not been seen off.");
  });
  await site.stop();
  const get = async (...what: string[]): Promise<unknown> =>
    JSON.parse(await site.kubectl("get", ...what, "--output=json", "--show-managed-fields"));
  return [await get("server", uuid), await get("secret", `${uuid}-bmc`, "--namespace=default")] as Pair;
}

/** The sample with another value for all that differs between real machines, so that no cache can share more. */
function copyOf(sample: string, index: number): Pair {
  const [first, own] = [knownServer(0), knownServer(index)];
  const text = sample
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, (uuid) =>
      uuid === first.uuid ? own.uuid : uuidOf(index, uuid),
    )
    .replace(/(?<=")[\dA-F]{10}(?=\\?")/g, (serial) => digestOf(index, serial).slice(0, 10).toUpperCase())
    .replace(/(?<="hostname":")[^"]+/, `sim-${index}`)
    .replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/g, (time) =>
      new Date(Date.parse(`${time}Z`) - index * 1000).toISOString().slice(0, time.length),
    )
    .replaceAll(first.macs[0], own.macs[0])
    .replaceAll(first.macs[1], own.macs[1])
    .replaceAll(`${first.address}/`, `${own.address}/`);
  const [server, secret] = JSON.parse(text) as Pair;
  const { host, port, user, pass } = own.bmc;
  const spec = { ...server.spec, bmc: { ...server.spec.bmc, endpoint: host, port } };
  return [
    { ...server, spec, status: { ...server.status, wipeCode: wipeCodeOf(server) } },
    { ...secret, data: secretData({ user, pass }) },
  ];
}

function* entriesOf(sample: Pair, count: number): Generator<Entry> {
  // The version of a stored object is etcd's to give.
  const text = JSON.stringify(sample, (key, value: unknown) => (key === "resourceVersion" ? undefined : value));
  for (let index = 0; index < count; index++) {
    const [server, secret] = copyOf(text, index);
    yield [`/registry/${servers.group}/${servers.plural}/${server.metadata.name}`, JSON.stringify(server)];
    yield [`/registry/secrets/default/${secret.metadata.name}`, JSON.stringify(secret)];
  }
}

/**
 * Takes one simulated machine to Available, and makes `into` an etcd data folder with `count` like it. Through the API
 * server each would cost four writes, because records name a UID that only the first write reveals. Here none does.
 */
export async function fill(into: string, count: number): Promise<void> {
  await using dir = tempDir();
  const state = join(dir.path, "kubernetes");
  {
    await using site = await Site.open({ dir: dir.path });
    const sample = await takeSample(site);
    await site.stack.kubernetes.stopApiServer();
    // The first copy has the sample's name, and takes its place.
    await writeToEtcd(state, entriesOf(sample, count));
  }
  await cp(join(state, "etcd"), into, { recursive: true });
}
