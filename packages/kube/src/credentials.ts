import type { RequestOptions } from "node:https";
import { delimiter } from "node:path";
import { messageOf } from "./log.ts";

export interface Credentials {
  server: URL;
  /** TLS material and headers. It has an agent only if the kubeconfig names a proxy. */
  options: RequestOptions;
  /** The context's, or the pod's. */
  namespace?: string | undefined;
  /** The name of the kubeconfig's context. */
  context?: string | undefined;
}

/** As for kubectl, the first file that has a name wins. */
function unlisted<T extends { name: string }>(entries: T[], earlier: T[]): T[] {
  return entries.filter(({ name }) => !earlier.some((entry) => entry.name === name));
}

/** Reads the kubeconfig (one path, or several joined as in KUBECONFIG), or else the pod's service account. */
export async function loadCredentials(kubeconfig: string | undefined, context?: string): Promise<Credentials> {
  if (!kubeconfig && !process.env.KUBERNETES_SERVICE_HOST) {
    throw new Error("No cluster to connect to. Pass --kubeconfig, set KUBECONFIG, or run in a pod.");
  }
  // Loaded late and by its own path: the package's index costs tens of megabytes, and --help needs none of it.
  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  try {
    const config = new KubeConfig();
    if (!kubeconfig) config.loadFromCluster();
    for (const path of kubeconfig?.split(delimiter).filter(Boolean) ?? []) {
      const file = new KubeConfig();
      file.loadFromFile(path);
      file.clusters = unlisted(file.clusters, config.clusters);
      file.users = unlisted(file.users, config.users);
      file.contexts = unlisted(file.contexts, config.contexts);
      config.mergeConfig(file, Boolean(config.currentContext));
    }
    if (context && !config.getContextObject(context)) throw new Error(`it has no context "${context}"`);
    if (context) config.setCurrentContext(context);
    const cluster = config.getCurrentCluster();
    if (!cluster) throw new Error("its current-context names no cluster");

    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);
    // The library's agent neither keeps connections nor notices new certificates.
    if (!cluster.proxyUrl) delete options.agent;
    const { namespace } = config.getContextObject(config.currentContext) ?? {};
    return { server: new URL(cluster.server), options, namespace, context: kubeconfig && config.currentContext };
  } catch (error) {
    const source = kubeconfig ? `the kubeconfig ${kubeconfig}` : "the pod's service account";
    // A YAML error goes on to quote the file, credentials included.
    const why = messageOf(error).split("\n")[0] ?? "";
    // eslint-disable-next-line preserve-caught-error -- the cause would be logged, with that quotation
    throw new Error(`Cannot use ${source}: ${why}. Correct it, or pass another with --kubeconfig.`);
  }
}
