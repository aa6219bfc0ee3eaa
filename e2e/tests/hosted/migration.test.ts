import { randomBytes } from "node:crypto";
import { annotations, dataStores, serverClaims, tenantControlPlanes, tenantLabel } from "@ingot/api";
import { configMaps } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { startEtcd } from "../../src/hosted/etcd.ts";
import { etcdctl } from "../../src/hosted/etcdctl.ts";
import { type Hosting, openHosting, running } from "../../src/hosted/hosting.ts";
import { deployments } from "../../src/hosted/pod-runner.ts";
import { writeSteadily } from "../../src/hosted/steady-writer.ts";
import { register, type StoreServer } from "../../src/hosted/store-server.ts";
import { namespace } from "../../src/hosted/tenants.ts";

const parts = new AsyncDisposableStack();
const servers: Record<string, StoreServer> = {};
let site: Hosting["site"];
let tenants: Hosting["tenants"];

const holdAt = "example.com/hold-at";

/** A step can be over before a watcher hears of it, so the API server keeps a tenant from leaving the one that it names. */
function enableHolds() {
  const shared = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: "hold" } };
  const rule = {
    apiGroups: ["ingot.dev"],
    apiVersions: ["*"],
    operations: ["UPDATE"],
    resources: ["tenantcontrolplanes/status"],
  };
  const expression = `oldObject.?status.?storage.?migration.?step.orValue("") != oldObject.metadata.?annotations[?"${holdAt}"].orValue("none")`;
  const items = [
    {
      ...shared,
      kind: "ValidatingAdmissionPolicy",
      spec: { matchConstraints: { resourceRules: [rule] }, validations: [{ expression }] },
    },
    { ...shared, kind: "ValidatingAdmissionPolicyBinding", spec: { policyName: "hold", validationActions: ["Deny"] } },
  ];
  return site.stack.kubernetes.run(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
}

beforeAll(async () => {
  ({ site, tenants } = parts.use(
    await openHosting({ set: { "control-plane-service": { "enable-leader-election": false } } }),
  ));
  await enableHolds();
  for (const name of ["a", "b"])
    await register(site.kube, name, (servers[name] = parts.use(await startEtcd())).settings);
});
afterAll(() => parts.disposeAsync());

const service = () => site.stack.services["control-plane-service"];

async function tenancyIn(name: string, store: string) {
  const { dataStoreSchema: schema, dataStoreUsername: user } = (await tenants.get(name)).spec;
  return { owner: `${namespace}/${name}@${store}`, schema, user, password: "" };
}
const holders = async (name: string) =>
  (
    await Promise.all(
      ["a", "b"].map(async (store) => ((await servers[store].store.holds(await tenancyIn(name, store))) ? store : [])),
    )
  ).flat();
const rowsIn = async (name: string, store: string) =>
  (await Array.fromAsync(servers[store].store.read(await tenancyIn(name, store)))).flat();

async function asTenantWrite(name: string, store: string) {
  const key = `/${(await tenants.get(name)).spec.dataStoreSchema}/late`;
  await etcdctl(servers[store].settings.endpoints, await tenants.files(name, "datastore-certificate"), "put", key, "x");
}

/** One with no pods, and enough data in the store `a` for each step to last. */
async function filled() {
  const { additionalMetadata } = running().controlPlane.deployment;
  const name = await tenants.create({
    dataStore: "a",
    controlPlane: { deployment: { replicas: 0, additionalMetadata } },
  });
  await tenants.says(name, "Sleeping");
  const tenancy = await tenancyIn(name, "a");
  const page = (first: number) =>
    Array.from({ length: 30 }, (_, at) => ({ fields: [`/${tenancy.schema}/${first}-${at}`, randomBytes(2000)] }));
  await servers.a.store.replace(
    tenancy,
    Array.from({ length: 60 }, (_, at) => page(at)),
  );
  return { name, rows: await rowsIn(name, "a") };
}

/** Starts a migration, and kills the service as soon as it is at this step. */
async function killAt(name: string, step: string, start = () => tenants.edit(name, { dataStore: "b" })) {
  const watch = site.kube.cache(tenantControlPlanes, { namespace, fieldSelector: `metadata.name=${name}` });
  await watch.start();
  const killed = Promise.withResolvers();
  const unsubscribe = watch.onChange((now) => {
    if (now?.status?.storage?.migration?.step !== step) return;
    unsubscribe();
    killed.resolve(service().kill());
  });
  await tenants.annotate(name, holdAt, step);
  await start();
  await killed.promise;
  await watch.stop();
  await expect(site.kube.patchStatus(tenantControlPlanes, { namespace, name }, { replicas: 9 })).rejects.toThrow(
    "'hold'",
  );
  await tenants.annotate(name, holdAt, null);
}

const settlesOn = (name: string, store: string, reason: string) =>
  tenants.says(name, reason, ({ status: { storage } }) => storage.dataStoreName === store && !storage.leftovers);

test("under steady writes, and killed while frozen, it loses none, and a watcher misses nothing", async () => {
  // The source is far ahead, as any store that has been in use is of a new one.
  await servers.a.store.revision.advance(12_000);
  const name = await tenants.create({ ...running(), dataStore: "a" });
  await tenants.says(name, "Ready");
  const client = await tenants.client(name);
  const watcher = client.cache(configMaps, { namespace });
  await watcher.start();
  await using writer = await writeSteadily(() => tenants.client(name));

  await killAt(name, "Copying");
  await expect(client.create(configMaps, { metadata: { namespace: "kube-system", name: "frozen" } })).rejects.toThrow(
    "permission denied",
  );
  expect(await client.list(configMaps)).not.toEqual([]);
  await service().start();
  await settlesOn(name, "b", "Ready");

  expect(await writer.finish()).toMatchObject({ lost: [] });
  const names = (all) => all.map(({ metadata }) => metadata.name).toSorted();
  await eventually(async () =>
    expect(names(watcher.values())).toEqual(names(await client.list(configMaps, { namespace }))),
  );
  expect(await servers.b.store.revision.current()).toBeGreaterThan(12_000n);
  expect(await holders(name)).toEqual(["b"]);
  await eventually(async () =>
    expect((await site.kube.list(dataStores)).map(({ status }) => status.usedBy)).toEqual([
      undefined,
      [`default/${name}`],
    ]),
  );
  await watcher.stop();
  await tenants.remove(name);
});

test.each(["Preparing", "Freezing", "Copying", "Verifying", "Stopping", "Starting"])(
  "killed at %s, it resumes",
  async (step) => {
    const { name, rows } = await filled();
    await killAt(name, step);
    await service().start();
    await settlesOn(name, "b", "Sleeping");
    expect(await rowsIn(name, "b")).toEqual(rows);
    expect([await holders(name), await rowsIn(name, "a")]).toEqual([["b"], []]);
    await asTenantWrite(name, "b");
  },
);

test("when the target dies in the copy, it rolls back with the source whole and writable, and can be tried again", async () => {
  const { name, rows } = await filled();
  await killAt(name, "Copying");
  await servers.b.kill();
  await service().start();
  const { status } = await tenants.says(name, "MigrationFailed");
  expect(status.storage).toMatchObject({
    dataStoreName: "a",
    migration: { step: "RolledBack", failure: expect.stringContaining("DataStore b is not Ready") },
  });
  expect(await rowsIn(name, "a")).toEqual(rows);
  await asTenantWrite(name, "a");

  await servers.b.start();
  await tenants.edit(name, { dataStore: "a" });
  await settlesOn(name, "a", "Sleeping");
  expect(await holders(name)).toEqual(["a"]);
  await tenants.edit(name, { dataStore: "b" });
  await settlesOn(name, "b", "Sleeping");
  expect(await rowsIn(name, "b")).toHaveLength(rows.length + 1);
});

test("taken back while frozen, it rolls back", async () => {
  const { name } = await filled();
  await killAt(name, "Copying");
  await tenants.edit(name, { dataStore: "a" });
  await service().start();
  await settlesOn(name, "a", "Sleeping");
  await asTenantWrite(name, "a");
  expect(await holders(name)).toEqual(["a"]);
});

test("a DataStore that leads to the same server is no target, and costs no data", async () => {
  const { name, rows } = await filled();
  await register(site.kube, "alias", servers.a.settings);
  await tenants.edit(name, { dataStore: "alias" });
  await tenants.says(name, "CannotMigrate");
  await tenants.edit(name, { dataStore: "a" });
  await settlesOn(name, "a", "Sleeping");
  expect(await rowsIn(name, "a")).toEqual(rows);
});

test("restored without its status in the midst of a copy, it asks which store is right", async () => {
  const { name, rows } = await filled();
  await killAt(name, "Copying");
  await site.kube.jsonPatch(tenantControlPlanes, { namespace, name }, [{ op: "remove", path: "/status" }], {
    subresource: "status",
  });
  await service().start();
  const [neverEnded] = /\{.*?\}/.exec((await tenants.says(name, "MigrationUndecided")).message);
  await tenants.annotate(name, "ingot.dev/storage", neverEnded);
  await settlesOn(name, "b", "Sleeping");
  expect(await rowsIn(name, "b")).toEqual(rows);
});

test("data that was kept is found again, although the manifest names the target, and is never overwritten", async () => {
  const { name, rows } = await filled();
  const { dataStoreSchema } = (await tenants.get(name)).spec;
  await tenants.annotate(name, annotations.keepData, "");
  await killAt(name, "Verifying");
  const removed = tenants.remove(name);
  await service().start();
  await removed;
  await tenants.create({ dataStore: "b", dataStoreSchema }, name);
  await tenants.says(name, "DataElsewhere");
  expect(await holders(name)).toEqual(["a"]);

  await site.kubectl("delete", "secrets", `--selector=${tenantLabel}=${name}`);
  await tenants.says(name, "PodsNotReady");
  await tenants.edit(name, { dataStore: "a" });
  await tenants.says(name, "CannotMigrate");
  expect(await rowsIn(name, "a")).toEqual(rows);
});

test("deleted while frozen, it takes writes again for the nodes that are yet to drain", async () => {
  const { name } = await filled();
  const spec = {
    serverClassRef: { name: "any" },
    imageRef: { name: "none" },
    node: { clusterRef: { kind: "TenantControlPlane", name } },
  };
  const claim = await site.kube.create(serverClaims, { metadata: { namespace, name }, spec });
  await killAt(name, "Copying");
  const removed = tenants.remove(name);
  await service().start();
  await settlesOn(name, "b", "NodesRemain");
  await asTenantWrite(name, "b");
  expect((await site.kube.get(deployments, { namespace, name })).metadata.ownerReferences).toBeUndefined();
  await site.kube.delete(serverClaims, claim);
  await removed;
});

test("one whose pods do not end rolls back", async () => {
  const { name } = await filled();
  await service().stop();
  await service().start({ "migration-timeout": "5s" });
  await site.kubectl("run", `${name}-copy`, "--image=none", `--labels=${tenantLabel}=${name}`);
  await tenants.edit(name, { dataStore: "b" });
  await tenants.says(name, "MigrationFailed");
  await asTenantWrite(name, "a");
});

test("one that takes too long rolls back", async () => {
  const { name, rows } = await filled();
  await service().stop();
  await service().start({ "migration-timeout": "1ms" });
  await tenants.edit(name, { dataStore: "b" });
  expect((await tenants.says(name, "MigrationFailed")).message).toContain("--migration-timeout");
  expect(await rowsIn(name, "a")).toEqual(rows);
  await asTenantWrite(name, "a");
});
