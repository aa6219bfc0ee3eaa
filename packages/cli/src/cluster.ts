import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Kind, KubeObject } from "@ingot/api";
import { connect, isNotFound, type Client } from "@ingot/kube";

export interface ClusterOptions {
  kubeconfig?: string;
  context?: string;
}

/** The kubeconfig that kubectl would use when none is named. Undefined if there is none. */
export function usualKubeconfig(): string | undefined {
  const path = join(homedir(), ".kube", "config");
  return existsSync(path) ? path : undefined;
}

/** Works on the cluster that kubectl would. A running demo is never preferred to it, since these commands write. */
export async function withCluster<T>(options: ClusterOptions, work: (kube: Client) => Promise<T>): Promise<T> {
  const kubeconfig = [options.kubeconfig, process.env.KUBECONFIG].find(Boolean) ?? usualKubeconfig();
  const kube = await connect({ name: "ingot", kubeconfig, context: options.context, timeoutMs: 60_000 });
  try {
    return await work(kube);
  } finally {
    await kube.close();
  }
}

/** A kind that is not served has no objects. */
export async function listIfServed<T extends KubeObject>(kube: Client, kind: Kind<T>): Promise<T[]> {
  try {
    return await kube.list(kind);
  } catch (error) {
    if (isNotFound(error)) return [];
    throw error;
  }
}
