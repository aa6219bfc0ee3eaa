import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Kind, KubeObject } from "@ingot/api";
import { findProgram } from "@ingot/local-cluster";
import { command } from "../command.ts";
import { labContext } from "../context.ts";
import type { Cluster } from "./cluster.ts";

const CHART = join(import.meta.dirname, "../../../../charts/ingot");
const NAMESPACE = "ingot-system";

export interface Pod extends KubeObject {
  spec: { nodeName?: string; containers: { image: string }[] };
  status: {
    conditions?: { type: string; status: string }[];
    containerStatuses?: { containerID?: string; restartCount: number }[];
  };
}

const pods: Kind<Pod> = { group: "", version: "v1", kind: "Pod", plural: "pods", namespaced: true };

/** The chart as a user gets it, and the commands that a user gives, all in Ingot's namespace. */
export interface Release {
  namespace: string;
  /** Each of these waits, as `--wait` does. `values` are what `--set` takes. */
  install(values: Record<string, string>): Promise<void>;
  /** Keeps the values that are not named. */
  upgrade(values: Record<string, string>): Promise<void>;
  rollback(): Promise<void>;
  uninstall(): Promise<void>;
  kubectl(...args: string[]): Promise<string>;
  /** Those of one service or of all, including any that are being deleted. */
  pods(service?: string): Promise<Pod[]>;
}

/** Runs `helm package`. Nothing is installed yet. */
export async function packageChart(cluster: Cluster): Promise<Release> {
  const home = join(labContext().dir, "helm");
  const env = { KUBECONFIG: cluster.kubeconfig, HOME: home, HELM_NAMESPACE: NAMESPACE };
  const helm = async (...args: string[]): Promise<string> => command(await findProgram("helm"), args, env);
  await helm("package", CHART, "--destination", join(home, "package"));
  const [archive = ""] = await readdir(join(home, "package"));
  const chart = join(home, "package", archive);

  const kubectl: Release["kubectl"] = (...args) => cluster.kubectl(`--namespace=${NAMESPACE}`, ...args);
  async function waitFor(args: string[], values: Record<string, string> = {}): Promise<void> {
    const settings = Object.entries(values).map(([name, value]) => `--set=${name}=${value}`);
    await helm(...args, ...settings, "--wait", "--timeout=8m").catch(async (error: unknown) => {
      const state = [await kubectl("get", "pods", "--output=wide"), await kubectl("events", "--types=Warning")];
      throw new Error([(error as Error).message, ...state].join("\n"));
    });
  }

  return {
    namespace: NAMESPACE,
    install: (values) => waitFor(["install", "ingot", chart, "--create-namespace"], values),
    upgrade: (values) => waitFor(["upgrade", "ingot", chart, "--reuse-values"], values),
    rollback: () => waitFor(["rollback", "ingot"]),
    uninstall: () => waitFor(["uninstall", "ingot"]),
    kubectl,
    pods: (service) =>
      cluster.kube.list(pods, {
        namespace: NAMESPACE,
        labelSelector: service && `app.kubernetes.io/name=ingot-${service}`,
      }),
  };
}
