import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { annotations, images, nodePools, serverClaims, tenantLabel } from "@ingot/api";
import { mib, rawImage, sha256 } from "@ingot/disk-image/testing";
import { pods } from "@ingot/clusters";
import { configMaps, connectForeign, findCondition, nodes, timestamp } from "@ingot/kube";
import { eventually, runTool } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { startEtcd } from "../../src/hosted/etcd.ts";
import { type Hosting, openHosting, running } from "../../src/hosted/hosting.ts";
import { register } from "../../src/hosted/store-server.ts";
import { namespace } from "../../src/hosted/tenants.ts";
import { story } from "../../src/lab/story.ts";
import { configFile, ingotSucceeds, isIn, startOrigin } from "../../src/site/index.ts";

const parts = new AsyncDisposableStack();
const step = story();
const name = "shop";
const pool = { namespace, name: "workers" };
let site: Hosting["site"];
let tenants: Hosting["tenants"];
let machine: Machine;

beforeAll(async () => {
  ({ site, tenants } = parts.use(await openHosting()));
  await register(site.kube, "default", parts.use(await startEtcd()).settings);
});
afterAll(() => parts.disposeAsync());

async function kubectl(...args: string[]) {
  const file = join(site.stack.dir, "shop.conf");
  await writeFile(file, await ingotSucceeds(site.stack.kubernetes.kubeconfig, "kubeconfig", name));
  return runTool(site.stack.kubernetes.kubectl, [
    `--kubeconfig=${file}`,
    `--cache-dir=${file}.cache`,
    "--namespace=kube-system",
    ...args,
  ]);
}

/** Stands for the machine's kubelet, with what is on its disk. It dials the Service, since the advertised address is made up. */
async function kubeletOf(from: Machine) {
  await site.reaches(from, "Provisioned");
  await isIn(from, "running");
  const [config, pem, flags] = await Promise.all(
    ["kubelet.conf", "client.pem", "ingot.env"].map((file) => configFile(from, `node/${file}`)),
  );
  expect(config).toContain("https://192.0.2.1:6443");
  const users = [{ name: "node", user: { "client-certificate-data": btoa(pem), "client-key-data": btoa(pem) } }];
  const { controlPlaneEndpoint } = (await tenants.get(name)).status;
  const kubeconfig = JSON.stringify({ ...JSON.parse(config.replace("192.0.2.1:6443", controlPlaneEndpoint)), users });
  const node = /--hostname-override=([^ "]+)/.exec(flags)[1];
  return async function report() {
    const kube = connectForeign(kubeconfig, { name: "kubelet" });
    const conditions = [{ type: "Ready", status: "True", lastHeartbeatTime: timestamp() }];
    return kube.patchStatus(nodes, node, { conditions }).finally(() => kube.close());
  };
}

test(
  "a tenant becomes Ready, and its admin kubeconfig works with kubectl",
  step(async () => {
    await tenants.create(
      { ...running("kube-controller-manager"), addons: { coreDNS: {}, kubeProxy: {}, konnectivity: {} } },
      name,
    );
    const { status } = await tenants.says(name, "Ready");
    expect(status).toMatchObject({
      version: "v1.34.3",
      ready: true,
      initialization: { controlPlaneInitialized: true },
      replicas: 1,
    });
    expect(await site.kubectl("get", "tcp")).toMatch(/shop +v1\.34\.3 +Ready +127\.\S+:6443 +default +True +Ready/);
    expect(await kubectl("auth", "whoami")).toContain("kubeadm:cluster-admins");
    expect((await kubectl("get", "deployments,daemonsets,services", "--output=name")).trim().split("\n")).toEqual([
      "deployment.apps/coredns",
      "daemonset.apps/konnectivity-agent",
      "daemonset.apps/kube-proxy",
      "service/kube-dns",
    ]);
    expect(await kubectl("get", "endpointslice", "kubernetes", "--namespace=default")).toMatch(/6443 +192\.0\.2\.1/);
  }),
);

test(
  "what is inside it is repaired, and an add-on that is taken out is uninstalled, but no copy of it",
  step(async () => {
    const binding = "clusterrolebinding/kubeadm:kubelet-bootstrap";
    await kubectl("delete", "configmap/kubelet-config", binding);
    await kubectl("set", "image", "deployment/coredns", "coredns=other");
    await kubectl(
      "patch",
      "configmap",
      "cluster-info",
      "--namespace=kube-public",
      '--patch={"data":{"kubeconfig":"x"}}',
    );
    await kubectl("label", "daemonset/kube-proxy", "ingot.dev/kept-");
    await eventually(async () => {
      expect(await kubectl("get", "configmap/kubelet-config", binding, "deployment/coredns", "--output=yaml")).toMatch(
        /clusterDNS[^]*node-bootstrapper[^]*coredns\/coredns:v/,
      );
      expect(await kubectl("get", "configmap/cluster-info", "--namespace=kube-public", "--output=yaml")).toContain(
        "https://192.0.2.1:6443",
      );
    });

    const client = await tenants.client(name);
    await client.create(configMaps, {
      metadata: { namespace: "kube-system", name: "copy", labels: { "ingot.dev/kept": "true" } },
    });
    await tenants.edit(name, { addons: { kubeProxy: null, konnectivity: { agent: { mode: "Deployment" } } } });
    await tenants.says(name, "Ready");
    expect(await kubectl("get", "deployments,daemonsets", "--output=name")).toBe(
      "deployment.apps/coredns\ndeployment.apps/konnectivity-agent\n",
    );
    expect(await kubectl("get", "configmaps", "--output=name")).toContain("configmap/copy");
  }),
);

let oldKubelet: Awaited<ReturnType<typeof kubeletOf>>;
let newKubelet: typeof oldKubelet;

test(
  "a NodePool joins a machine to it, which NodeRestriction confines",
  step(async () => {
    const [origin, raw] = [parts.use(await startOrigin()), await rawImage(site.stack.dir)];
    await site.kube.create(images, {
      metadata: { name: "linux" },
      spec: { url: origin.publish(raw), checksum: sha256(raw), format: "raw" },
    });
    machine = await site.available({ disks: [{ sizeBytes: 16 * mib }] });
    const spec = {
      replicas: 1,
      serverClassRef: { name: "any" },
      imageRef: { name: "linux" },
      clusterRef: { kind: "TenantControlPlane", name },
    };
    await site.kube.create(nodePools, { metadata: pool, spec });
    oldKubelet = await kubeletOf(machine);
    const node = await oldKubelet();
    await eventually(async () =>
      expect(findCondition((await site.kube.get(nodePools, pool)).status.conditions, "Ready").reason).toBe("Ready"),
    );
    expect(JSON.parse(await configFile(machine, "node/config.yaml"))).toMatchObject({
      clusterDNS: ["10.96.0.10"],
      cgroupDriver: "systemd",
    });
    const asNode = [`--as=system:node:${node.metadata.name}`, "--as-group=system:nodes"];
    await expect(
      kubectl("label", "node", node.metadata.name, "node-restriction.kubernetes.io/a=b", ...asNode),
    ).rejects.toThrow("not allowed to modify labels");
  }),
);

test(
  "in a CA rotation an old node keeps working until its pool has replaced it, and an operator has confirmed",
  step(async () => {
    const [claim] = await site.kube.list(serverClaims);
    await site.kubectl("annotate", "nodepool", pool.name, `${annotations.paused}=`);
    await tenants.annotate(name, annotations.rotateCa, "1");
    const { message, status } = await tenants.says(name, "RollingNodes");
    expect([message, status.kubernetesResources.version.status]).toEqual([
      expect.stringContaining(claim.metadata.name),
      "CertificateAuthorityRotating",
    ]);
    await oldKubelet();

    await site.kubectl("annotate", "nodepool", pool.name, `${annotations.paused}-`);
    await tenants.annotate(name, annotations.confirmCa, "a guess");
    await tenants.says(name, "AwaitingConfirmation");
    await eventually(async () =>
      expect((await site.kube.list(serverClaims)).map((each) => each.status?.phase)).toEqual(["Provisioned"]),
    );
    newKubelet = await kubeletOf(machine);
    await newKubelet();
    await expect(oldKubelet()).rejects.toThrow(/not found/);
  }),
);

test(
  "once it is confirmed, the new node goes on, and the old CA opens nothing",
  step(async () => {
    const old = (await tenants.files(name, "ca"))["other.crt"];
    await tenants.annotate(name, annotations.confirmCa, (await tenants.get(name)).status.certificates.ca.code);
    await tenants.says(name, "Ready");
    await newKubelet();
    await expect(oldKubelet()).rejects.toThrow(/certificate|signature/);
    const published = await kubectl(
      "get",
      "configmap/extension-apiserver-authentication",
      "--output=jsonpath={.data.client-ca-file}",
    );
    expect([published.includes(old), published]).toEqual([false, (await tenants.files(name, "ca"))["ca.crt"]]);
  }),
);

test(
  "an upgrade is not over while a pod of the old version is still ending",
  step(async () => {
    const old = await site.kube.create(pods, {
      metadata: { namespace, name: "old", labels: { [tenantLabel]: name } },
      spec: { nodeName: "host", terminationGracePeriodSeconds: 600, containers: [{ name: "old", image: "none" }] },
    });
    await site.kube.delete(pods, old);
    await tenants.edit(name, { kubernetes: { version: "v1.34.4" } });
    const { status } = await tenants.says(name, "Upgrading", (each) =>
      /still ending/.test(JSON.stringify(each.status)),
    );
    expect(status.version).toBe("v1.34.3");

    await site.kubectl("delete", "pod", "old", "--force", "--grace-period=0");
    await tenants.says(name, "Ready", (each) => each.status.version === "v1.34.4");
  }),
);

test(
  "a deleted tenant serves until its nodes have been drained",
  step(async () => {
    const removed = tenants.remove(name);
    await tenants.says(name, "NodesRemain");
    await site.kube.delete(nodePools, pool);
    await removed;
    await site.reaches(machine, "Available");
  }),
);
