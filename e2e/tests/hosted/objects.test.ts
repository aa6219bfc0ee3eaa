import { X509Certificate } from "node:crypto";
import { annotations, tenantControlPlanes, tenantLabel } from "@ingot/api";
import { services } from "@ingot/clusters";
import { namespaces, secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { createAuthority } from "@ingot/pki/issue";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { startEtcd } from "../../src/hosted/etcd.ts";
import { etcdctl } from "../../src/hosted/etcdctl.ts";
import { type Hosting, openHosting } from "../../src/hosted/hosting.ts";
import { deployments } from "../../src/hosted/pod-runner.ts";
import { register, type StoreServer } from "../../src/hosted/store-server.ts";
import { namespace } from "../../src/hosted/tenants.ts";
import { ingot, writesOf } from "../../src/site/index.ts";

const parts = new AsyncDisposableStack();
let site: Hosting["site"];
let tenants: Hosting["tenants"];
let etcd: StoreServer;

beforeAll(async () => {
  ({ site, tenants } = parts.use(await openHosting({ audit: true })));
  etcd = parts.use(await startEtcd());
  await register(site.kube, "default", etcd.settings);
});
afterAll(() => parts.disposeAsync());

const at = (name: string) => ({ namespace, name });
const service = () => site.stack.services["control-plane-service"];
const deploymentOf = (name: string) => site.kube.get(deployments, at(name));
const rollMark = async (name: string) =>
  (await deploymentOf(name)).spec.template.metadata.annotations["ingot.dev/secrets"];
const servingCertificate = async (name: string) =>
  new X509Certificate((await tenants.files(name, "api-server-certificate"))["apiserver.crt"]);
const asTenant = async (name: string, ...args: string[]) =>
  etcdctl(etcd.settings.endpoints, await tenants.files(name, "datastore-certificate"), ...args);
function asRoot(...args: string[]) {
  const { ca, client } = etcd.settings.tls;
  return etcdctl(etcd.settings.endpoints, { "ca.crt": ca, "tls.crt": client.cert, "tls.key": client.key }, ...args);
}

/** One whose Deployment is there, and has no pods. */
async function deployed(spec = {}, name?: string) {
  const made = await tenants.create(spec, name);
  return { name: made, ...(await tenants.says(made, "PodsNotReady")) };
}

describe("the endpoint", () => {
  test("of a LoadBalancer is waited for, and goes into the certificate and the kubeconfig", async () => {
    const name = await tenants.create({
      controlPlane: { service: { serviceType: "LoadBalancer" } },
      networkProfile: { port: 443, certSANs: ["*.example.com"], loadBalancerSourceRanges: ["192.0.2.0/24"] },
    });
    await tenants.says(name, "AddressPending");
    expect(await ingot(site.stack.kubernetes.kubeconfig, "kubeconfig", name)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("has no IP address"),
    });
    await site.kube.patchStatus(services, at(name), { loadBalancer: { ingress: [{ ip: "2001:db8::7" }] } });
    expect((await tenants.says(name, "PodsNotReady")).status.controlPlaneEndpoint).toBe("[2001:db8::7]:443");
    const certificate = await servingCertificate(name);
    expect([
      certificate.checkIP("2001:db8::7"),
      certificate.checkIP("10.96.0.1"),
      certificate.checkHost("a.example.com"),
    ]).not.toContain(undefined);
    const { stdout } = await ingot(site.stack.kubernetes.kubeconfig, "kubeconfig", `tcp/${name}`);
    expect(stdout).toContain('server: "https://[2001:db8::7]:443"');
    expect(await ingot(site.stack.kubernetes.kubeconfig, "kubeconfig", name, "-n", "other")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`no TenantControlPlane other/${name}`),
    });
  });

  test("of a NodePort is its address, and a port that cannot be had is told of", async () => {
    const name = await tenants.create({
      controlPlane: { service: { serviceType: "NodePort" } },
      networkProfile: { address: "192.0.2.9" },
    });
    expect((await tenants.says(name, "RequestFailed")).message).toContain("The range of valid ports is 30000-32767");
    await tenants.edit(name, { networkProfile: { port: 31_443 } });
    expect((await tenants.says(name, "PodsNotReady")).status.controlPlaneEndpoint).toBe("192.0.2.9:31443");
    expect((await site.kube.get(services, at(name))).spec.ports).toMatchObject([{ nodePort: 31_443 }]);
  });

  test("of an Ingress is its host name, for as long as there is one", async () => {
    const ingress = {
      hostname: "api.example.com",
      ingressClassName: "edge",
      additionalMetadata: { annotations: { passthrough: "on" } },
    };
    const { name, status } = await deployed({ controlPlane: { ingress } });
    expect(status.controlPlaneEndpoint).toBe("api.example.com:443");
    expect((await servingCertificate(name)).checkHost("api.example.com")).toBeDefined();
    expect(JSON.parse(await site.kubectl("get", "ingress", name, "--output=json"))).toMatchObject({
      metadata: { annotations: { passthrough: "on" } },
      spec: {
        ingressClassName: "edge",
        rules: [{ host: "api.example.com", http: { paths: [{ backend: { service: { name } } }] } }],
      },
    });
    await tenants.edit(name, { controlPlane: { ingress: null } });
    expect((await tenants.says(name, "PodsNotReady")).status.controlPlaneEndpoint).toMatch(/^127\..*:6443$/);
    expect(await site.kubectl("get", "ingresses", "--output=name")).toBe("");
  });
});

test("the Deployment has what the spec says, meets the restricted standard, scales, and then costs no write", async () => {
  await site.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted");
  const settings = {
    registrySettings: { registry: "mirror.example.com/k8s", tagSuffix: "-fips", schedulerImage: "sched" },
    resources: { apiServer: { requests: { cpu: "0.5" } } },
    extraArgs: { apiServer: ["--profiling=true", "--enable-admission-plugins=AlwaysPullImages"] },
    probes: { liveness: { periodSeconds: 30 }, scheduler: { liveness: { periodSeconds: 40 } } },
    tolerations: [{ key: "hosting", operator: "Exists" }],
  };
  const { name } = await deployed({ controlPlane: { deployment: settings }, addons: { konnectivity: {} } });
  const pod = (await deploymentOf(name)).spec.template.spec;
  expect(pod.containers.map(({ image, livenessProbe }) => [image, livenessProbe.periodSeconds])).toEqual([
    ["mirror.example.com/k8s/kube-apiserver:v1.34.3-fips", 30],
    ["mirror.example.com/k8s/kube-controller-manager:v1.34.3-fips", 30],
    ["mirror.example.com/k8s/sched:v1.34.3-fips", 40],
    ["mirror.example.com/k8s/kas-network-proxy/proxy-server:v0.34.0", 10],
  ]);
  expect(pod.containers[0].args.filter((each) => /profiling|admission/.test(each))).toEqual([
    "--enable-admission-plugins=NodeRestriction",
    ...settings.extraArgs.apiServer,
  ]);
  expect(pod.volumes.filter((each) => JSON.stringify(each).includes('"ca.key"')).map((each) => each.name)).toEqual([
    "kube-controller-manager",
  ]);
  await site.stack.kubernetes.run(
    ["create", "--dry-run=server", "--filename=-"],
    JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec: pod }),
  );

  await site.kubectl("scale", "tcp", name, "--replicas=0");
  expect((await tenants.says(name, "Sleeping")).status).toMatchObject({
    selector: `${tenantLabel}=${name}`,
    kubernetesResources: { version: { status: "Sleeping" } },
  });
  expect((await deploymentOf(name)).spec.replicas).toBe(0);

  const before = (await writesOf(site.stack)).length;
  await tenants.annotate(name, "look", "again");
  await tenants.edit(name, { controlPlaneEndpoint: { host: "unread", port: 1 } });
  await tenants.says(name, "Sleeping");
  const own = (await writesOf(site.stack))
    .slice(before)
    .filter((each) => each.startsWith("ingot-control-plane-service") && each.includes(name));
  expect(own.filter((each) => !each.includes("tenantcontrolplanes status"))).toEqual([]);

  await tenants.edit(name, { controlPlane: { deployment: { affinity: { nodeAfinity: {} } } } });
  expect((await tenants.says(name, "RequestFailed")).message).toContain("nodeAfinity");
});

test("drift is repaired: a Deployment, a Service with its address, and a certificate, which rolls the pods", async () => {
  const { name, status } = await deployed();
  const [mark, { spec }] = [await rollMark(name), await deploymentOf(name)];
  await site.kubectl("set", "image", `deployment/${name}`, "kube-scheduler=other");
  await site.kubectl("delete", "service", name);
  await eventually(async () => expect((await deploymentOf(name)).spec).toEqual(spec));
  await eventually(async () =>
    expect(`${(await site.kube.get(services, at(name))).spec.clusterIP}:6443`).toBe(status.controlPlaneEndpoint),
  );
  await site.kubectl(
    "patch",
    "service",
    name,
    "--type=json",
    '--patch=[{"op":"replace","path":"/spec/ports/0/port","value":7443}]',
  );
  await eventually(async () =>
    expect((await site.kube.get(services, at(name))).spec.ports).toMatchObject([{ port: 6443 }]),
  );
  await site.kubectl("delete", "deployment", name);
  await eventually(async () => expect(await rollMark(name)).toBe(mark));

  await site.kube.patch(secrets, at(`${name}-api-server-certificate`), {
    data: secretData({ "apiserver.crt": "junk" }),
  });
  await eventually(async () => expect(await rollMark(name)).not.toBe(mark));
  expect(
    (await servingCertificate(name)).verify(new X509Certificate((await tenants.files(name, "ca"))["ca.crt"]).publicKey),
  ).toBe(true);
});

test("a paused tenant is left alone", async () => {
  const { name } = await deployed();
  await tenants.annotate(name, annotations.paused, "");
  await tenants.edit(name, { controlPlane: { deployment: { replicas: 5 } } });
  await tenants.says(name, "Paused");
  expect((await deploymentOf(name)).spec.replicas).toBe(2);
  await tenants.annotate(name, annotations.paused, null);
  await eventually(async () => expect((await deploymentOf(name)).spec.replicas).toBe(5));
});

test("somebody else's namesake is left alone, and a CA that is handed over is used", async () => {
  const ca = createAuthority("ours");
  await site.kube.create(secrets, {
    metadata: at("own-ca"),
    data: secretData({ "tls.crt": ca.cert, "tls.key": ca.key }),
  });
  await site.kubectl("create", "service", "clusterip", "own", "--tcp=80");
  await tenants.create({}, "own");
  expect((await tenants.says("own", "NameTaken")).message).toContain("Secret default/own-ca exists");
  await site.kubectl("label", "secret", "own-ca", `${tenantLabel}=own`);
  await tenants.says("own", "NameTaken", ({ status }) => status.conditions[0].message.startsWith("Service"));
  await site.kubectl("delete", "service", "own");
  await tenants.annotate("own", "look", "again");
  await tenants.says("own", "PodsNotReady");
  expect((await servingCertificate("own")).verify(new X509Certificate(ca.cert).publicKey)).toBe(true);
});

test("a CA that comes with its chain is refused", async () => {
  const [ca, above] = ["ours", "above"].map(createAuthority);
  const metadata = { ...at("chained-ca"), labels: { [tenantLabel]: "chained" } };
  await site.kube.create(secrets, {
    metadata,
    data: secretData({ "tls.crt": ca.cert + above.cert, "tls.key": ca.key }),
  });
  expect((await tenants.says(await tenants.create({}, "chained"), "CaInvalid")).message).toContain("has a chain");
});

test("a rollout that has failed is not hidden behind a rotation", async () => {
  const { name } = await deployed();
  await tenants.annotate(name, annotations.rotateCa, "1");
  await tenants.says(name, "RotatingCa");
  await site.kube.patchStatus(deployments, at(name), {
    conditions: [{ type: "ReplicaFailure", status: "True", message: "Over quota." }],
  });
  expect((await tenants.says(name, "RolloutFailed")).message).toContain("Over quota.");
});

test("a lost CA is not replaced unasked", async () => {
  const { name } = await deployed();
  await site.kube.delete(secrets, at(`${name}-ca`));
  await tenants.says(name, "CaMissing");
  await tenants.annotate(name, annotations.confirmCa, "new");
  expect((await tenants.says(name, "PodsNotReady")).status.certificates.ca.code).toMatch(/^\w{10}$/);
  await site.kube.delete(secrets, at(`${name}-ca`));
  await tenants.says(name, "CaMissing");
});

describe("its data", () => {
  test("cannot be had by naming its schema or its user, even with a forged record", async () => {
    const { spec } = await deployed();
    for (const stolen of [{ dataStoreSchema: spec.dataStoreSchema }, { dataStoreUsername: spec.dataStoreUsername }]) {
      const thief = await tenants.create(stolen);
      await tenants.says(thief, "SchemaTaken");
      expect(await tenants.files(thief, "datastore-certificate")).toEqual({});
      await site.kubectl("annotate", "tcp", thief, 'ingot.dev/storage={"dataStoreName":"default"}');
      await tenants.says(thief, "DataMissing");
      expect(await tenants.files(thief, "datastore-certificate")).toEqual({});
      await tenants.remove(thief);
    }
    expect(await asRoot("user", "list")).toContain(spec.dataStoreUsername);
  });

  test("goes with it, and nobody else's does", async () => {
    const [leaving, staying] = [
      await deployed({ dataStoreSchema: "shop" }),
      await deployed({ dataStoreSchema: "shop2" }),
    ];
    for (const { name, spec } of [leaving, staying])
      await asTenant(name, "put", `/${spec.dataStoreSchema}/key`, "value");
    await tenants.remove(leaving.name);
    expect(await asRoot("get", "--prefix", "--keys-only", "/shop")).toBe("/shop2/key\n\n");
    expect((await asRoot("user", "list")).match(/^shop.*/gm)).toEqual(["shop2"]);
    expect(
      await site.kubectl(
        "get",
        "secrets,services,deployments",
        `--selector=${tenantLabel}=${leaving.name}`,
        "--output=name",
      ),
    ).toBe("");
  });

  test("stays with its CA if it is to be kept, and a namesake has both again", async () => {
    const { name } = await deployed({ dataStoreSchema: "kept" });
    const ca = await tenants.files(name, "ca");
    await asTenant(name, "put", "/kept/key", "value");
    await tenants.annotate(name, annotations.keepData, "");
    await tenants.remove(name);
    expect((await site.kube.get(secrets, at(`${name}-ca`))).metadata.ownerReferences).toBeUndefined();
    await deployed({ dataStoreSchema: "kept" }, name);
    expect([await tenants.files(name, "ca"), await asTenant(name, "get", "/kept/key")]).toEqual([
      ca,
      "/kept/key\nvalue\n",
    ]);
  });

  test("that was kept gets no new CA unasked", async () => {
    const { name, spec } = await deployed();
    await tenants.annotate(name, annotations.keepData, "");
    await tenants.remove(name);
    await site.kubectl("delete", "secrets", `--selector=${tenantLabel}=${name}`);
    await tenants.says(await tenants.create({ dataStoreSchema: spec.dataStoreSchema }, name), "CaMissing");
  });

  test("stays if its namespace is deleted", async () => {
    const metadata = { namespace: "brief", name: "a" };
    await site.kube.create(namespaces, { metadata: { name: "brief" } });
    await site.kube.create(tenantControlPlanes, {
      metadata,
      spec: { dataStoreSchema: "brief", kubernetes: { version: "v1.34.3" } },
    });
    await eventually(async () => expect(await site.kube.get(deployments, metadata)).toBeDefined());
    await site.kube.delete(namespaces, "brief");
    await site.kubectl("delete", "tcp", "a", "--namespace=brief");
    expect(await asRoot("user", "list")).toContain("brief");
  });

  test("is not made anew, empty, if the store has lost it", async () => {
    const { name, spec } = await deployed();
    await asRoot("del", `ingot/schemas/${spec.dataStoreSchema}`);
    const emptied = await deployed();
    await site.kube.patchStatus(tenantControlPlanes, at(emptied.name), { initialized: true });
    await service().stop();
    await service().start();
    for (const each of [name, emptied.name]) await tenants.says(each, "DataMissing");
  });
});

test("certificates are renewed before they expire, under the same CA, and the pods roll", async () => {
  for (const { metadata } of await site.kube.list(tenantControlPlanes))
    await tenants.annotate(metadata.name, annotations.paused, "");
  await service().stop();
  await service().start({ "certificate-lifetime": "10s" });
  const { name } = await deployed();
  const state = async () => [
    (await servingCertificate(name)).validTo,
    (await tenants.files(name, "admin-kubeconfig"))["admin.conf"],
    (await tenants.files(name, "datastore-certificate"))["tls.crt"],
    await rollMark(name),
  ];
  const [ca, first] = [await tenants.files(name, "ca"), await state()];
  await eventually(async () => expect((await state()).filter((each) => first.includes(each))).toEqual([]));
  expect(await tenants.files(name, "ca")).toEqual(ca);
});
