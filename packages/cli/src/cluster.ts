import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Kind, KubeObject } from "@ingot/api";
import { connect, isNotFound, type Client } from "@ingot/kube";
import { defaultDemoDir, findDemo, stackFileIn } from "./stack-file.ts";

export interface ClusterOptions {
  kubeconfig?: string;
  context?: string;
  /** A demo's folder. */
  dir?: string;
}

export interface KubectlOptions extends ClusterOptions {
  namespace?: string;
}

/** How the cluster was found, for a kubectl that must reach the same one. */
export interface Place {
  /** One path, or several joined as in KUBECONFIG. Undefined in a pod. */
  kubeconfig?: string | undefined;
  context?: string | undefined;
  /** A demo's NATS. */
  nats?: string | undefined;
}

/** kubectl passes over the missing files of a list. If all are missing, the error should name them. */
function fromVariable(paths: string): string {
  const present = paths.split(delimiter).filter((path) => existsSync(path));
  return present.length > 0 ? present.join(delimiter) : paths;
}

/** The cluster that kubectl would take, and the running demo only where kubectl has none. */
async function locate({ kubeconfig, context, dir }: ClusterOptions): Promise<Place> {
  if (dir !== undefined) {
    const demo = await findDemo(dir);
    if (demo) return demo;
    throw new Error(`No demo is running in ${dir}: ${stackFileIn(dir)} is missing or out of date. Start one there.`);
  }
  if (kubeconfig) return { kubeconfig, context };
  if (process.env.KUBECONFIG) return { kubeconfig: fromVariable(process.env.KUBECONFIG), context };
  const usual = join(homedir(), ".kube", "config");
  if (existsSync(usual)) return { kubeconfig: usual, context };
  const demo = await findDemo(defaultDemoDir());
  if (demo) return { ...demo, context };
  if (process.env.KUBERNETES_SERVICE_HOST) return { context };
  throw new Error(
    "Found no cluster and no running demo. Pass --kubeconfig, set KUBECONFIG, or pass --dir for a demo with its own folder.",
  );
}

export async function withCluster<T>(
  options: ClusterOptions,
  work: (kube: Client, place: Place) => Promise<T>,
  timeoutMs = 60_000,
): Promise<T> {
  const place = await locate(options);
  const kube = await connect({ name: "ingot", kubeconfig: place.kubeconfig, context: place.context, timeoutMs });
  try {
    return await work(kube, place);
  } finally {
    await kube.close();
  }
}

/** `-n`, else the context's namespace, else "default". */
export const namespaceOf = (kube: Client, { namespace }: KubectlOptions): string => namespace ?? kube.defaultNamespace;

/** A kind that is not served has no objects. */
export async function listIfServed<T extends KubeObject>(kube: Client, kind: Kind<T>): Promise<T[]> {
  try {
    return await kube.list(kind);
  } catch (error) {
    if (isNotFound(error)) return [];
    throw error;
  }
}
