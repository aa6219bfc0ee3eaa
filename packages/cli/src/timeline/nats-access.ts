import { natsLoginFrom } from "@ingot/events";
import { ApiError, type Client, secrets, secretText } from "@ingot/kube";
import { configMaps, endpoints } from "@ingot/stack/endpoints";

interface Request {
  namespace: string;
  /** In place of the one that the cluster advertises. */
  url: string | undefined;
  /** As the user gave them, to be passed on to kubectl. */
  kubeconfig?: string | undefined;
  context?: string | undefined;
}

function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** How to reach a URL that names a Service. Undefined for any other. */
function portForwardAdvice(url: string, { kubeconfig, context }: Request): string | undefined {
  const [, scheme = "nats://", service, namespace, port = "4222"] =
    /^(nats:\/\/|tls:\/\/)?([a-z\d-]+)\.([a-z\d-]+)\.svc(?:\.[a-z\d.-]*)?(?::(\d+))?(?:[,/]|$)/.exec(url) ?? [];
  if (!service || !namespace) return undefined;
  const cluster = [...(kubeconfig ? ["--kubeconfig", kubeconfig] : []), ...(context ? ["--context", context] : [])];
  const command = ["kubectl", ...cluster, "-n", namespace, "port-forward", `service/${service}`, `4222:${port}`];
  return (
    `NATS can be reached only inside the cluster. Leave this running:\n  ${command.map(shellWord).join(" ")}\n` +
    `and repeat your command with --nats-url ${scheme}localhost:4222`
  );
}

async function advertised(kube: Client, { namespace, url }: Request): Promise<Record<string, string>> {
  try {
    return (await kube.get(configMaps, { namespace, name: endpoints.name }))?.data ?? {};
  } catch (error) {
    // Whoever names a NATS that needs no login needs no right to the ConfigMap.
    if (url && error instanceof ApiError && error.code === 403) return {};
    throw error;
  }
}

/** Where NATS is, and the login from the Secret that the cluster names, unless the URL has its own. */
export async function natsAccess(
  kube: Client,
  request: Request,
): Promise<{ url: string; login: ReturnType<typeof natsLoginFrom> }> {
  const { namespace } = request;
  const { [endpoints.natsUrlKey]: advertisedUrl, [endpoints.natsAuthSecretKey]: name } = await advertised(
    kube,
    request,
  );
  const url = request.url ?? advertisedUrl;
  if (!url) {
    throw new Error(
      `Cannot find NATS: there is no ConfigMap ${namespace}/${endpoints.name} with the key ${endpoints.natsUrlKey}. ` +
        `Pass --nats-url, or name Ingot's namespace with --namespace.`,
    );
  }
  const advice = request.url || process.env.KUBERNETES_SERVICE_HOST ? undefined : portForwardAdvice(url, request);
  if (advice) throw new Error(advice);
  if (!name || url.includes("@")) return { url, login: undefined };

  const secret = await kube.get(secrets, { namespace, name });
  const login = natsLoginFrom((key) => secretText(secret, key));
  if (login) return { url, login };
  const fault = secret ? "has neither user and password, nor token, nor creds" : "does not exist";
  throw new Error(
    `Cannot log in to NATS: Secret ${namespace}/${name} ${fault}. Mend that, or put a login in --nats-url.`,
  );
}
