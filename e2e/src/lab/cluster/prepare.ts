import { join } from "node:path";
import { buildImages } from "@ingot/images";
import { findProgram } from "@ingot/local-cluster";
import { requireCgroupV1 } from "./cgroups.ts";
import { buildSupportImages, imagesDir } from "./images.ts";

export const CLUSTER_PACKAGES = [
  ...["containerd", "runc", "containernetworking-plugins", "buildah"],
  ...["iptables", "conntrack", "iputils-arping"],
];
const PROGRAMS = ["kubeadm", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy", "helm"] as const;

/** Fetches a cluster's programs, and builds every image that its nodes will run. */
export async function prepareCluster(agentDir: string): Promise<void> {
  requireCgroupV1();
  for (const program of PROGRAMS) await findProgram(program);

  console.log("Building the images");
  await buildSupportImages();
  await buildServiceImages(agentDir);
}

export async function buildServiceImages(agentDir: string): Promise<void> {
  await buildImages({ engine: "buildah", out: imagesDir(), amd64Agent: join(agentDir, "amd64") });
}
