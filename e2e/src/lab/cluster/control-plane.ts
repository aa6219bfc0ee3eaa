import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { findProgram, type ProgramName, type RunningProcess, startProcess } from "@ingot/local-cluster";
import { command } from "../command.ts";
import { labContext } from "../context.ts";
import { SERVICE_RANGE } from "./addresses.ts";

const ETCD = "http://127.0.0.1:2379";

export interface ControlPlane extends AsyncDisposable {
  /** The path of an administrator's kubeconfig. */
  kubeconfig: string;
  /** The path of the cluster's CA certificate. */
  ca: string;
  /** Makes a node's own kubeconfig, and gives its path. */
  admit(node: string): Promise<string>;
}

/** etcd, the API server, the controller manager and the scheduler, as plain processes at `address`. */
export async function startControlPlane(address: string, { verifiesKubelets = false } = {}): Promise<ControlPlane> {
  const dir = join(labContext().dir, "control-plane");
  await mkdir(dir);
  const pki = (file: string): string => join(dir, "pki", file);
  const kubeadm = async (...args: string[]): Promise<string> =>
    command(await findProgram("kubeadm"), [
      ...["init", "phase", ...args, `--cert-dir=${pki("")}`],
      // Without a version, it would ask the internet for the latest.
      ...["--kubernetes-version=1.34.3", `--apiserver-advertise-address=${address}`],
    ]);
  await kubeadm("certs", "all");
  await kubeadm("kubeconfig", "all", `--kubeconfig-dir=${dir}`);
  const kubeconfig = join(dir, "super-admin.conf");

  await using undo = new AsyncDisposableStack();
  async function start(name: ProgramName, args: string[]): Promise<RunningProcess> {
    const log = join(dir, `${name}.log`);
    const started = startProcess({ name, command: await findProgram(name), args, cwd: dir, log });
    undo.defer(async () => {
      await started.stop({ grace: 0 });
    });
    return started;
  }

  await start("etcd", [
    ...["--data-dir=etcd", `--listen-client-urls=${ETCD}`, `--advertise-client-urls=${ETCD}`, "--unsafe-no-fsync"],
    // etcd 3.4 cannot report progress on request, and without reports a list of a quiet resource times out.
    "--experimental-watch-progress-notify-interval=1s",
  ]);
  const apiServer = await start("kube-apiserver", [
    ...[`--etcd-servers=${ETCD}`, "--feature-gates=WatchList=false"],
    ...[`--advertise-address=${address}`, `--service-cluster-ip-range=${SERVICE_RANGE}`],
    ...[`--tls-cert-file=${pki("apiserver.crt")}`, `--tls-private-key-file=${pki("apiserver.key")}`],
    ...[`--client-ca-file=${pki("ca.crt")}`, "--authorization-mode=Node,RBAC"],
    "--service-account-issuer=https://kubernetes.default.svc",
    ...[`--service-account-key-file=${pki("sa.pub")}`, `--service-account-signing-key-file=${pki("sa.key")}`],
    ...["--enable-admission-plugins=NodeRestriction", "--kubelet-preferred-address-types=InternalIP"],
    ...(verifiesKubelets ? [`--kubelet-certificate-authority=${pki("ca.crt")}`] : []),
    `--kubelet-client-certificate=${pki("apiserver-kubelet-client.crt")}`,
    `--kubelet-client-key=${pki("apiserver-kubelet-client.key")}`,
  ]);
  const kubectl = await findProgram("kubectl");
  await apiServer.ready(() => command(kubectl, [`--kubeconfig=${kubeconfig}`, "get", "--raw=/readyz"]), {
    timeout: 300_000,
  });

  const alone = ["--leader-elect=false", "--secure-port=0"];
  await start("kube-controller-manager", [
    ...[...alone, "--kubeconfig=controller-manager.conf", "--use-service-account-credentials"],
    ...[`--service-account-private-key-file=${pki("sa.key")}`, `--root-ca-file=${pki("ca.crt")}`],
    ...[`--cluster-signing-cert-file=${pki("ca.crt")}`, `--cluster-signing-key-file=${pki("ca.key")}`],
    // A kubelet that a busy machine keeps waiting is not a dead node.
    ...["--flex-volume-plugin-dir=flex", "--node-monitor-grace-period=10m"],
  ]);
  await start("kube-scheduler", [...alone, "--kubeconfig=scheduler.conf"]);

  const parts = undo.move();
  return {
    kubeconfig,
    ca: pki("ca.crt"),
    async admit(node) {
      await kubeadm("kubeconfig", "kubelet", `--node-name=${node}`, `--kubeconfig-dir=${join(dir, node)}`);
      return join(dir, node, "kubelet.conf");
    },
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
