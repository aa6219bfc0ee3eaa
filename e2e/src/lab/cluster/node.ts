import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findProgram } from "@ingot/local-cluster";
import { DNS_ADDRESS, POD_RANGE } from "./addresses.ts";
import type { ControlPlane } from "./control-plane.ts";
import { imageArchives, supportImage } from "./images.ts";
import { type Sandbox, startSandbox } from "./sandbox.ts";

export interface NodePlace {
  /** Also the name of its network namespace. */
  name: string;
  address: string;
  podRange: string;
}

export interface ClusterNode extends NodePlace, AsyncDisposable {
  /** Runs a program on the node, and gives its output. */
  run(program: string, args: string[]): Promise<string>;
  /** Runs containerd's client on the images and containers that kubelet sees. */
  ctr(...args: string[]): Promise<string>;
}

// Without restrict_oom_score_adj, no container starts on a machine that withholds CAP_SYS_RESOURCE.
const CONTAINERD = `version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${supportImage("pause")}"
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "/var/lib/cni.d" }
`;

const podNetwork = (subnet: string): object => ({
  cniVersion: "1.0.0",
  name: "pods",
  plugins: [{ type: "bridge", isDefaultGateway: true, hairpinMode: true, ipam: { type: "host-local", subnet } }],
});

/** What a kubelet needs in a sandbox. */
export const SANDBOXED_KUBELET = {
  cgroupDriver: "cgroupfs",
  protectKernelDefaults: true,
  oomScoreAdj: 0,
  failSwapOn: false,
  // How full this machine is, is not the node's business.
  evictionHard: {
    "memory.available": "0%",
    "nodefs.available": "0%",
    "nodefs.inodesFree": "0%",
    "imagefs.available": "0%",
  },
  imageGCHighThresholdPercent: 100,
  volumePluginDir: "/var/lib/kubelet/volumeplugins",
  resolvConf: "",
};

const kubeletConfig = (clientCAFile: string): object => ({
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  authentication: { x509: { clientCAFile } },
  ...SANDBOXED_KUBELET,
  clusterDNS: [DNS_ADDRESS],
  clusterDomain: "cluster.local",
});

/** Gives containerd's client. */
export async function startContainerd(sandbox: Sandbox, podRange: string): Promise<ClusterNode["ctr"]> {
  const file = join(sandbox.dir, "containerd.toml");
  await writeFile(file, CONTAINERD);
  await mkdir(join(sandbox.dir, "lib/cni.d"));
  await writeFile(join(sandbox.dir, "lib/cni.d/pods.conflist"), JSON.stringify(podNetwork(podRange)));
  const ctr: ClusterNode["ctr"] = (...args) => sandbox.run("ctr", ["--namespace=k8s.io", ...args]);
  await sandbox.start("containerd", "containerd", ["--config", file]).ready(() => ctr("version"));
  return ctr;
}

/** containerd with every prepared image, kubelet and kube-proxy, in a sandbox. The node registers soon afterwards. */
export async function startNode(place: NodePlace, controlPlane: ControlPlane): Promise<ClusterNode> {
  await using undo = new AsyncDisposableStack();
  const sandbox = undo.use(await startSandbox(place.name));
  const kubeletFile = join(sandbox.dir, "kubelet.json");
  await writeFile(kubeletFile, JSON.stringify(kubeletConfig(controlPlane.ca)));
  const ctr = await startContainerd(sandbox, place.podRange);
  sandbox.start("kubelet", await findProgram("kubelet"), [
    ...[`--config=${kubeletFile}`, `--kubeconfig=${await controlPlane.admit(place.name)}`],
    `--node-ip=${place.address}`,
  ]);
  sandbox.start("kube-proxy", await findProgram("kube-proxy"), [
    ...[`--kubeconfig=${controlPlane.kubeconfig}`, `--cluster-cidr=${POD_RANGE}`],
    // Both defaults would change settings of the whole machine.
    ...["--conntrack-max-per-core=0", "--oom-score-adj=0"],
  ]);
  for (const archive of await imageArchives()) await ctr("images", "import", archive);

  const parts = undo.move();
  return {
    ...place,
    ctr,
    run: (program, args) => sandbox.run(program, args),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
