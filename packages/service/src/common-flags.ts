import { flag } from "./flags.ts";

function parseNamespace(text: string): string {
  if (/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(text)) return text;
  throw new Error("expected a namespace name: at most 63 lower-case letters, digits and hyphens");
}

function parseSecretName(text: string): string {
  if (/^([a-z\d]([a-z\d.-]{0,251}[a-z\d])?)?$/.test(text)) return text;
  throw new Error("expected a Secret's name: at most 253 lower-case letters, digits, dots and hyphens");
}

function parseNatsUrls(text: string): string {
  const isServer = (server: string): boolean => {
    const url = URL.parse(server.includes("://") ? server : `nats://${server}`);
    return Boolean(url?.host) && ["nats:", "tls:"].includes(url?.protocol ?? "");
  };
  if (text === "" || text.split(",").every(isServer)) return text;
  throw new Error("expected a URL such as nats://nats:4222, or nothing to turn timelines off");
}

/** Every service has these. */
export const commonFlags = {
  kubeconfig: flag.string({
    description: "Path of a kubeconfig file. Without one, the pod's service account is used.",
    env: ["KUBECONFIG"],
  }),
  namespace: flag.custom({
    description: "Namespace of Ingot's own Leases and key Secrets.",
    default: "ingot-system",
    placeholder: "NAME",
    parse: parseNamespace,
  }),
  healthAddr: flag.hostPort({ description: "Where /healthz, /readyz and /metrics are served.", default: ":9440" }),
  logLevel: flag.enum({
    description: "The least severe messages to log.",
    values: ["debug", "info", "warn", "error"],
    default: "info",
  }),
  natsUrl: flag.custom({
    description: "NATS server that carries machine timelines. Without one they are off.",
    default: "",
    placeholder: "URL",
    parse: parseNatsUrls,
  }),
  natsAuthSecret: flag.custom({
    description: "Secret in --namespace with the login for NATS: user and password, or token, or creds.",
    default: "",
    placeholder: "NAME",
    parse: parseSecretName,
  }),
  kubeQps: flag.number({ description: "Sustained requests a second to the API server.", default: 1000, min: 0.1 }),
  kubeBurst: flag.integer({ description: "Requests that may be sent at once after a lull.", default: 1000, min: 1 }),
};

export const electionFlags = {
  enableLeaderElection: flag.boolean({
    description: "Elect one replica to do the work that only one may. Turn it off only for a single replica.",
    default: true,
  }),
};

/** For services that listen: declare it as `bindAddress`. */
export const bindAddressFlag = flag.ip({ description: "Local address to listen on.", default: "0.0.0.0" });
