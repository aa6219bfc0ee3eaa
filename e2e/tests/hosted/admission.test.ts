import { randomUUID } from "node:crypto";
import { annotations, dataStores, tenantControlPlanes } from "@ingot/api";
import { findCondition, secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { stringify } from "yaml";
import { startEtcd } from "../../src/hosted/etcd.ts";
import { type Hosting, openHosting } from "../../src/hosted/hosting.ts";
import { register, type StoreServer } from "../../src/hosted/store-server.ts";
import { namespace } from "../../src/hosted/tenants.ts";

const parts = new AsyncDisposableStack();
let site: Hosting["site"];
let tenants: Hosting["tenants"];
let etcd: StoreServer;

beforeAll(async () => {
  ({ site, tenants } = parts.use(await openHosting()));
  etcd = parts.use(await startEtcd());
});
afterAll(() => parts.disposeAsync());

const storeSays = (name: string, reason: string) =>
  eventually(async () => {
    const store = await site.kube.get(dataStores, name);
    expect(findCondition(store.status?.conditions, "Ready")).toMatchObject({ reason });
    return store;
  });

test("a tenant needs a store that exists, and gets the default one", async () => {
  await expect(tenants.create()).rejects.toThrow('No DataStore is named "default"');
  await expect(tenants.create({ dataStore: "nowhere" })).rejects.toThrow("There is no DataStore nowhere. Create it");
  await register(site.kube, "default", etcd.settings);
  const { spec } = await tenants.get(
    await tenants.create({ networkProfile: { serviceCidr: "10.32.0.0/20" } }, "plain"),
  );
  expect(spec).toMatchObject({
    dataStore: "default",
    dataStoreSchema: expect.stringMatching(/^t_default_plain_[0-9a-f]{8}$/),
    dataStoreUsername: spec.dataStoreSchema,
    controlPlane: { deployment: { replicas: 2 }, service: { serviceType: "ClusterIP" } },
    networkProfile: {
      port: 6443,
      podCidr: "10.244.0.0/16",
      dnsServiceIPs: ["10.32.0.10"],
      clusterDomain: "cluster.local",
    },
  });

  await register(site.kube, "marked", etcd.settings);
  await site.kubectl("annotate", "datastore", "marked", `${annotations.defaultDataStore}=true`);
  const second = await tenants.create();
  expect((await tenants.get(second)).spec.dataStore).toBe("marked");
  await site.kubectl("annotate", "datastore", "marked", `${annotations.defaultDataStore}-`);

  // As with `kubectl replace`, or a tool that sends the whole manifest.
  const emptied = await tenants.edit(second, { dataStore: null, dataStoreSchema: null });
  expect(emptied.spec).toMatchObject({ dataStore: "marked", dataStoreSchema: emptied.spec.dataStoreUsername });
});

test("a manifest in Kamaji's layout is taken as it is", async () => {
  const labels = { team: "web" };
  const resources = { requests: { cpu: "0.25", memory: "512Mi" }, limits: {} };
  const spec = {
    dataStore: "default",
    writePermissions: {},
    controlPlane: {
      deployment: {
        ...{ replicas: 3, additionalMetadata: { labels }, resources: { apiServer: resources, scheduler: resources } },
        extraArgs: { apiServer: [], controllerManager: [], scheduler: [] },
        registrySettings: { registry: "mirror.example.com/k8s", tagSuffix: "" },
      },
      service: { additionalMetadata: { labels }, serviceType: "LoadBalancer" },
    },
    kubernetes: { version: "1.30.2", kubelet: { cgroupfs: "systemd" }, admissionControllers: ["ResourceQuota"] },
    networkProfile: {
      port: 6443,
      certSANs: ["web.example.com"],
      serviceCidr: "10.96.0.0/16",
      dnsServiceIPs: ["10.96.0.10"],
    },
    addons: { coreDNS: {}, kubeProxy: {}, konnectivity: { server: { port: 8132, resources } } },
  };
  const manifest = {
    apiVersion: "ingot.dev/v1alpha1",
    kind: "TenantControlPlane",
    metadata: { name: "moved-in" },
    spec,
  };
  await site.stack.kubernetes.run(["apply", "--filename=-"], stringify(manifest));
  expect((await tenants.says("moved-in", "AddressPending")).spec).toMatchObject(spec);
});

const network = (networkProfile: object) => ({ networkProfile });
const deployment = (fields: object) => ({ controlPlane: { deployment: fields } });
const kubelet = (fields: object) => ({ kubernetes: { kubelet: fields } });

test.each([
  [{ kubernetes: { version: "latest" } }, "such as v1.34.3"],
  [{ kubernetes: { version: "v1.29.0" } }, "from 1.30 on"],
  [kubelet({ preferredAddressTypes: ["Hostname", "Hostname"] }), "Duplicate value"],
  [kubelet({ preferredAddressTypes: ["IP"] }), "Unsupported value"],
  [kubelet({ configurationJSONPatches: [{ op: "remove", path: "/nothing" }] }), "configurationJSONPatches[0]"],
  [network({ serviceCidr: "10.96.0.1/16" }), "must be a network"],
  [network({ serviceCidr: "wide" }), "must be a network"],
  [network({ serviceCidr: "10.96.0.0/30" }), "at least a /28"],
  [network({ podCidr: "10.0.0.0/8" }), "must not overlap"],
  [network({ podCidrs: ["10.1.0.0/16", "10.2.0.0/16"] }), "or one of each"],
  [network({ dnsServiceIPs: ["10.97.0.10"] }), "inside the range of Services"],
  [network({ certSANs: ["not a name"] }), "must be an address or a host name"],
  [network({ address: "10.0.0.300" }), "must be an address or a host name"],
  [network({ address: "api.example.com" }), "needs an advertiseAddress"],
  [network({ allowAddressAsExternalIP: true }), "needs an IP address"],
  [network({ loadBalancerClass: "x" }), "need the serviceType LoadBalancer"],
  [{ controlPlane: { service: { serviceType: "NodePort" } } }, "needs networkProfile.address"],
  [{ controlPlane: { ingress: { hostname: "https://api.example.com" } } }, "with an optional port"],
  [{ dataStoreSchema: "a/../b" }, "should match"],
  [{ dataStoreUsername: "root" }, "cannot be root"],
  [{ ...network({ serviceCidr: "11.0.0.0/8" }), kubernetes: { version: "v1.32.0" } }, "at most a /12"],
  [
    { ...network({ dnsServiceIPs: ["10.96.0.10", "10.96.0.11"] }), addons: { coreDNS: {} } },
    "one address of each family",
  ],
  [{ controlPlane: { ingress: { hostname: "a" } }, addons: { konnectivity: {} } }, "cannot use the Ingress"],
  [deployment({ extraArgs: { apiServer: ["--etcd-prefix=/registry"] } }), "cannot change the store"],
  [
    deployment({ extraArgs: { apiServer: ["--disable-admission-plugins=A,NodeRestriction"] } }),
    "turn NodeRestriction off",
  ],
  [deployment({ containerSecurityContexts: { kineInit: {} } }), "is not supported"],
  [{ controlPlane: { gateway: { hostname: "a" } } }, "is not supported. Use ingress"],
  [{ writePermissions: { blockDeletion: true } }, "is not supported"],
  [{ dataStoreOverrides: [{ resource: "/events", dataStore: "default" }] }, "is not supported"],
])("a tenant with %j is refused", async (spec, message) => {
  await expect(tenants.create(spec)).rejects.toThrow(message);
});

test("a name that no Service can have is refused", async () => {
  await expect(tenants.create({}, "1st.cluster")).rejects.toThrow("metadata.name");
});

test("a version goes up by one minor at a time, and a mistyped patch can be taken back", async () => {
  const name = await tenants.create({ kubernetes: { version: "v1.32.4" } });
  const to = (version: string) => tenants.edit(name, { kubernetes: { version } });
  await tenants.says(name, "PodsNotReady");
  await site.kube.patchStatus(tenantControlPlanes, { namespace, name }, { version: "v1.32.4" });
  await expect(to("v1.31.9")).rejects.toThrow("cannot go down");
  await expect(to("v1.32.3")).rejects.toThrow("cannot go below status.version");
  await expect(to("v1.34.0")).rejects.toThrow("cannot skip a minor version");
  await to("v1.33.99");
  await to("v1.33.9");
  await expect(to("v1.34.0")).rejects.toThrow("Wait until status.version shows the last upgrade");
  await expect(tenants.edit(name, { dataStoreSchema: "other" })).rejects.toThrow("cannot change");
  await expect(tenants.edit(name, { networkProfile: { podCidr: "10.1.0.0/16" } })).rejects.toThrow("cannot change");
});

describe("a DataStore", () => {
  const value = { content: btoa("x") };
  const basicAuth = { username: value, password: value };

  test.each([
    [{ driver: "NATS" }, "Unsupported value"],
    [{ driver: "etcd" }, "etcd needs tlsConfig"],
    [{ driver: "MySQL" }, "need basicAuth"],
    [{ driver: "MySQL", basicAuth, endpoints: ["a:1", "b:1"] }, "take one endpoint"],
    [{ driver: "MySQL", basicAuth, endpoints: ["mysql://a:1"] }, "with no scheme"],
    [{ driver: "MySQL", basicAuth: { ...basicAuth, password: {} } }, "give content or secretReference"],
  ])("with %j is refused", async (spec, message) => {
    const draft = { metadata: { name: "wrong" }, spec: { endpoints: ["127.0.0.1:1"], ...spec } };
    await expect(site.kube.create(dataStores, draft)).rejects.toThrow(message);
  });

  test("of another driver cannot be migrated to, and says that it does not answer", async () => {
    await site.kube.create(dataStores, {
      metadata: { name: "sql" },
      spec: { driver: "PostgreSQL", endpoints: ["127.0.0.1:1"], basicAuth },
    });
    await expect(tenants.edit("plain", { dataStore: "sql" })).rejects.toThrow("Name one with the same driver");
    await expect(site.kube.patch(dataStores, "sql", { spec: { driver: "MySQL" } })).rejects.toThrow("cannot change");
    expect((await storeSays("sql", "StoreFailed")).status.conditions[0].message).toContain("ECONNREFUSED");
  });

  test("and its Secret cannot be deleted while it has a tenant", async () => {
    const store = await register(site.kube, "brief", etcd.settings);
    const secret = { namespace, name: "store-brief" };
    const name = await tenants.create({ dataStore: "brief" });
    await eventually(async () =>
      expect((await site.kube.get(dataStores, store)).status?.usedBy).toEqual([`default/${name}`]),
    );
    await expect(site.kube.delete(dataStores, store)).rejects.toThrow("This DataStore is in use");
    await expect(site.kube.delete(secrets, secret)).rejects.toThrow("403");
    await expect(site.kubectl("delete", "secret", secret.name)).rejects.toThrow(
      "A DataStore that has tenants needs this Secret",
    );

    await tenants.remove(name);
    await eventually(() => site.kube.delete(secrets, secret));
    await storeSays("brief", "SecretMissing");
    await eventually(() => site.kubectl("delete", "datastore", "brief"));
  });

  test("that checks no rights gets no tenant", async () => {
    await using open = await startEtcd({ auth: false });
    await register(site.kube, "open", open.settings);
    await storeSays("open", "StoreUnsafe");
    const { message } = await tenants.says(await tenants.create({ dataStore: "open" }), "DataStoreNotReady");
    expect(message).toContain("etcdctl auth enable");
  });

  test("passes a change of its Secret on to its tenants", async () => {
    const name = await tenants.create({ dataStore: "marked" }, `t${randomUUID().slice(0, 8)}`);
    await tenants.says(name, "PodsNotReady");
    const more = `${etcd.settings.tls.ca}${etcd.settings.tls.ca}`;
    await site.kube.patch(secrets, { namespace, name: "store-marked" }, { data: secretData({ "ca.crt": more }) });
    await eventually(async () => expect((await tenants.files(name, "datastore-certificate"))["ca.crt"]).toBe(more));
  });
});

test("with the webhook away, the service gives the defaults and tells of a missing store", async () => {
  await site.stack.services.controller.stop();
  const [plain, lost] = [await tenants.create(), await tenants.create({ dataStore: "nowhere" })];
  expect((await tenants.says(plain, "PodsNotReady")).spec).toMatchObject({
    dataStore: "default",
    dataStoreSchema: expect.any(String),
  });
  await tenants.says(lost, "DataStoreNotFound");
  await tenants.remove(lost);
});
