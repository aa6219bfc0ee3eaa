import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { addons, clusterAddons, nodePools, serverClasses, servers } from "@ingot/api";
import { isNodeReady } from "@ingot/clusters";
import { configMaps, findCondition, nodes, secretData, secrets } from "@ingot/kube";
import { findProgram } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { chartOf, yamlOf } from "../src/addons/sources.ts";
import { namespace } from "../src/hosted/tenants.ts";
import { floatAddress } from "../src/lab/cluster/index.ts";
import { command } from "../src/lab/command.ts";
import { exampleArchives, exampleImage } from "../src/lab/hosted/example-images.ts";
import { type HostCluster, ON_HOSTING_NODE, startHostCluster } from "../src/lab/hosted/host-cluster.ts";
import { archiveOf, REGISTRY, VERSIONS } from "../src/lab/hosted/images.ts";
import { imageMachine, type ImageRig, ONE_HOST_KEY, startImageRig } from "../src/lab/image-rig.ts";
import { afterBoot, createVm, ingot, labContext, MIB, serverOf, soon, startNetwork, story } from "../src/lab/index.ts";
import { makeNodeDisk, MOUNT_NODE_PROGRAMS } from "../src/lab/node-disk.ts";

const parts = new AsyncDisposableStack();
const step = story();
const { dir } = labContext();
const KUBECONFIG = join(dir, "shop.conf");
let { cluster, tenants } = {} as HostCluster;
let rig: ImageRig;

beforeAll(async () => {
  const network = parts.use(await startNetwork());
  const host = parts.use(await startHostCluster(network, [VERSIONS.newer]));
  ({ cluster, tenants } = host);
  const endpoint = parts.use(floatAddress(cluster.nodes, network.spareAddress(), "8081/boot.ipxe"));
  await host.install({
    "global.endpoint": endpoint.address,
    "addon-service.enabled": "true",
    "boot-service.flags.extra-agent-kernel-args": "ingot.lldp-wait=1",
  });
  rig = parts.use(await startImageRig(cluster, network.host));

  // With these, the lab's Debian is the kind of image that nodes need.
  const extraArgs = await makeNodeDisk({ images: [archiveOf("kube-proxy"), ...exampleArchives()], withNetwork: false });
  const value = [
    ...["#cloud-config", ONE_HOST_KEY, MOUNT_NODE_PROGRAMS],
    `write_files: [{path: /etc/resolv.conf, content: "nameserver ${network.host}"}]`,
    "runcmd: [modprobe -a nf_conntrack br_netfilter, sysctl net.ipv4.ip_forward=1]\n",
  ].join("\n");
  await cluster.kube.create(secrets, { metadata: { namespace, name: "node" }, data: secretData({ value }) });

  const disks = [{ bus: "virtio", serial: "ROOT", sizeBytes: 2048 * MIB, usedBytes: 4 * MIB, discards: true }] as const;
  const vm = parts.use(
    await createVm(network, { ...imageMachine, memoryMb: 1536, disks, extraArgs }, { withBmc: true }),
  );
  await cluster.kube.patch(serverClasses, "any", { spec: { warmServers: 1 } });
  vm.powerOn();
  await cluster.kube.patch(servers, await afterBoot(() => serverOf(cluster.kube, vm)), { spec: { accepted: true } });
});

afterAll(() => parts.disposeAsync());

const kubectl = async (...args: string[]) =>
  command(await findProgram("kubectl"), args, { KUBECONFIG, KUBECACHEDIR: `${KUBECONFIG}.cache` });

const addonSays = (name: string, reason: string, wait = soon) =>
  wait(async () => {
    const { metadata, status } = await cluster.kube.get(addons, { namespace, name });
    expect(findCondition(status?.conditions, "Ready")).toMatchObject({
      reason,
      observedGeneration: metadata.generation,
    });
  });

/** All that the lab changes in the file: it has no load balancer, no registry, and a few addresses. */
function whatTheLabLacks() {
  const images = { imageRepository: REGISTRY, imageTag: "dev" };
  return {
    TenantControlPlane: {
      controlPlane: { deployment: ON_HOSTING_NODE, service: { serviceType: "NodePort" } },
      networkProfile: { address: cluster.nodes[0].address, port: 30_443 },
      addons: { coreDNS: images, kubeProxy: images },
    },
    NodePool: {
      subnetRef: { name: "lab" },
      configSecretRef: { name: "node" },
      sshAuthorizedKeys: rig.sshAuthorizedKeys,
    },
    Addon: { values: { daemon: exampleImage("flannel"), plugin: exampleImage("flannel-plugin") } },
  };
}

test(
  "examples/cluster.yaml takes a blank VM to a Ready node, whose network is the add-on's",
  step(async () => {
    const overlay = join(dir, "overlay");
    await mkdir(overlay);
    await copyFile(join(import.meta.dirname, "../../examples/cluster.yaml"), join(overlay, "cluster.yaml"));
    const patches = Object.entries(whatTheLabLacks()).map(([kind, spec]) => ({
      target: { kind },
      patch: yamlOf({ apiVersion: "ingot.dev/v1alpha1", kind, metadata: { name: "any" }, spec }),
    }));
    await writeFile(join(overlay, "kustomization.yaml"), yamlOf({ resources: ["cluster.yaml"], patches }));
    await cluster.kubectl("apply", "--kustomize", overlay);

    await tenants.says("shop", "Ready");
    await addonSays("network", "Ready");
    await afterBoot(async () => {
      const { status } = await cluster.kube.get(nodePools, { namespace, name: "shop" });
      expect(findCondition(status?.conditions, "Ready")).toMatchObject({ reason: "Ready" });
    });
    await writeFile(KUBECONFIG, await ingot(cluster.kubeconfig, ["kubeconfig", "shop"]));
    expect((await (await tenants.client("shop")).list(nodes)).map(isNodeReady)).toEqual([true]);
    expect(await rig.ssh("node", "sudo ls /etc/cni/net.d")).toBe("pods.conflist\n");
  }),
);

test(
  "a pod there reaches a Service by its name",
  step(async () => {
    await kubectl(
      "wait",
      "-n",
      "kube-system",
      "pods",
      "--selector=k8s-app=kube-dns",
      "--for=condition=Ready",
      "--timeout=8m",
    );
    const asking = ["curl", "--fail", "--silent", "--output", "/dev/termination-log"];
    const url = "http://kube-dns.kube-system.svc.cluster.local:9153/metrics";
    await soon(() =>
      kubectl(
        "run",
        "client",
        `--image=${exampleImage("curl")}`,
        "--restart=OnFailure",
        "--command",
        "--",
        ...asking,
        url,
      ),
    );
    await kubectl("wait", "pod/client", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=8m");
    const { status } = JSON.parse(await kubectl("get", "pod/client", "--output=json"));
    expect(status.podIP).toMatch(/^10\.245\./);
    expect(status.containerStatuses[0].state.terminated.message).toContain("# HELP");
    await addonSays("network", "Ready", afterBoot);
  }),
);

test(
  "the file's policy keeps an image without a version off the cluster",
  step(async () => {
    const generation = () =>
      kubectl("get", "-n", "kube-system", "daemonset/flannel", "--output=jsonpath={.metadata.generation}");
    await cluster.kube.patch(
      addons,
      { namespace, name: "network" },
      { spec: { values: { plugin: "flannel:latest" } } },
    );
    await addonSays("network", "PolicyViolated");
    expect((await cluster.kube.list(clusterAddons))[0].status.violations).toMatchObject([
      { object: "DaemonSet kube-system/flannel", message: "Give every image a version, such as :v1.2.3." },
    ]);
    expect(await generation()).toBe("1");
  }),
);

test(
  "addon-service's pod renders with the helm and the kustomize of its image",
  step(async () => {
    const charted = await chartOf({
      "templates/a.yaml": "{ apiVersion: v1, kind: ConfigMap, metadata: { name: {{ .Values.name }} } }",
    });
    const data = {
      "kustomization.yaml": "configMapGenerator: [{ name: built, options: { disableNameSuffixHash: true } }]",
    };
    await cluster.kube.create(configMaps, {
      metadata: { namespace, name: "chart" },
      binaryData: { "chart.tgz": charted.toString("base64") },
    });
    await cluster.kube.create(configMaps, { metadata: { namespace, name: "base" }, data });
    await cluster.kube.create(addons, {
      metadata: { namespace, name: "both" },
      spec: {
        ...{ clusterSelector: "env=prod", targetNamespace: "both", values: { name: "${cluster.name}" } },
        ...{ helm: { kind: "ConfigMap", name: "chart" }, kustomize: { kind: "ConfigMap", name: "base" } },
      },
    });
    await addonSays("both", "Ready");
    expect(await kubectl("get", "-n", "both", "configmaps", "-l", "ingot.dev/addon", "-o", "name")).toBe(
      "configmap/built\nconfigmap/shop\n",
    );
  }),
);
