import { join } from "node:path";
import { buildImages } from "@ingot/images";
import { findProgram } from "@ingot/local-cluster";
import { buildSupportImages, imagesDir } from "./images.ts";

export const CLUSTER_PACKAGES = [
  ...["containerd", "runc", "containernetworking-plugins", "buildah"],
  ...["iptables", "conntrack", "iputils-arping"],
];
const PROGRAMS = ["kubeadm", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy", "helm"] as const;

/** Fetches a cluster's programs, and builds the images that it would pull. */
export async function prepareCluster(): Promise<void> {
  for (const program of PROGRAMS) await findProgram(program);

  console.log("Building the images");
  await buildSupportImages();
}

export async function buildServiceImages(agentDir: string): Promise<void> {
  await buildImages({ engine: "buildah", out: imagesDir(), amd64Agent: join(agentDir, "amd64") });
}
