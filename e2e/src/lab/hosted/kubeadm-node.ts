import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { findProgram } from "@ingot/local-cluster";
import { imagesDir } from "../cluster/images.ts";
import { startContainerd } from "../cluster/node.ts";
import { startSandbox } from "../cluster/sandbox.ts";
import { ip, type LabNetwork } from "../network.ts";
import { archiveOf } from "./images.ts";

/** Runs a `kubeadm join` command on a new sandboxed host. That has no systemd, so this starts the kubelet for it. */
export async function joinByKubeadm(network: LabNetwork, name: string, joinCommand: string): Promise<AsyncDisposable> {
  await network.addHost(name);
  await ip(`-n ${name} route add default dev eth0`);
  await using undo = new AsyncDisposableStack();
  const sandbox = undo.use(await startSandbox(name));
  const ctr = await startContainerd(sandbox, "10.246.0.0/24");
  for (const archive of [join(imagesDir(), "pause.tar"), archiveOf("proxy-agent")])
    await ctr("images", "import", archive);
  await sandbox.run("mkdir", ["/run/etc", "/run/etc-work"]);
  await sandbox.run("mount", [
    "-n",
    "-t",
    "overlay",
    "etc",
    "-o",
    "lowerdir=/etc,upperdir=/run/etc,workdir=/run/etc-work",
    "/etc",
  ]);

  // The checks before it are of this machine's kernel and services.
  const args = [...joinCommand.trim().split(/\s+/).slice(1), "--ignore-preflight-errors=all"];
  const kubeadm = sandbox.start("kubeadm", await findProgram("kubeadm"), args);
  await kubeadm.ready(() => {
    if (!kubeadm.output().includes("Starting the kubelet")) throw new Error("it has not yet set the kubelet up");
  });
  const flags = /="(.*)"/.exec(await readFile(join(sandbox.dir, "lib/kubelet/kubeadm-flags.env"), "utf8"))?.[1] ?? "";
  sandbox.start("kubelet", await findProgram("kubelet"), [
    ...["--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf", "--kubeconfig=/etc/kubernetes/kubelet.conf"],
    ...["--config=/var/lib/kubelet/config.yaml", ...flags.split(" ").filter(Boolean)],
  ]);
  if ((await kubeadm.exited).code !== 0) throw new Error(`kubeadm failed:\n${kubeadm.output()}`);
  return undo.move();
}
