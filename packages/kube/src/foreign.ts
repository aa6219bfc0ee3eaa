import { parse, YAMLParseError } from "yaml";
import { z } from "zod";
import { Client, type ClientOptions } from "./client.ts";
import type { Credentials } from "./credentials.ts";
import { Transport } from "./transport.ts";

/** Its message completes "The kubeconfig ...", and never quotes it. */
export class KubeconfigError extends Error {
  override readonly name = "KubeconfigError";
}

const maxKubeconfigBytes = 256 * 1024;
const maxAnswerLength = 32 * 1024 * 1024;

const text = z.string().optional();
const name = z.string();
const schema = z.object({
  "current-context": text,
  contexts: z.array(z.object({ name, context: z.object({ cluster: name, user: name }) })),
  clusters: z.array(
    z.object({
      name,
      cluster: z.looseObject({
        server: z.string(),
        "certificate-authority-data": text,
        "tls-server-name": text,
        "insecure-skip-tls-verify": z.boolean().optional(),
      }),
    }),
  ),
  users: z.array(
    z.object({ name, user: z.looseObject({ token: text, "client-certificate-data": text, "client-key-data": text }) }),
  ),
});

/** Each would have this process run a program, or send one of its own files, for whoever wrote the Secret. */
const refused = [
  "exec",
  "auth-provider",
  "tokenFile",
  "token-file",
  "client-certificate",
  "client-key",
  "certificate-authority",
  "proxy-url",
];

function read(kubeconfig: string): z.infer<typeof schema> {
  if (Buffer.byteLength(kubeconfig) > maxKubeconfigBytes) throw new KubeconfigError("is larger than 256 KiB");
  try {
    return schema.parse(parse(kubeconfig, { logLevel: "error" }));
  } catch (error) {
    // Both errors' own messages may quote a credential.
    const line = error instanceof YAMLParseError && error.linePos?.[0].line;
    const field = error instanceof z.ZodError && error.issues[0]?.path.join(".");
    const where = line ? ` (see line ${line})` : field ? ` (see ${field})` : "";
    throw new KubeconfigError(`is not YAML with clusters, users and contexts${where}`);
  }
}

function credentialsIn(kubeconfig: string): Credentials {
  const { contexts, clusters, users, "current-context": current } = read(kubeconfig);
  const context = contexts.find((each) => each.name === current)?.context;
  const cluster = clusters.find((each) => each.name === context?.cluster)?.cluster;
  const user = users.find((each) => each.name === context?.user)?.user;
  if (!cluster || !user) throw new KubeconfigError("has no current-context that names a cluster and a user");

  const field = refused.find((each) => cluster[each] ?? user[each]);
  if (field) throw new KubeconfigError(`uses ${field}, but only an embedded certificate or token is accepted`);
  const server = URL.parse(cluster.server);
  if (server?.protocol !== "https:") throw new KubeconfigError("has a server that is not an https URL");
  if (user.token && !/^[!-~]+$/.test(user.token)) throw new KubeconfigError("has a token that is not one word");

  const decoded = (data: string | undefined): Buffer | undefined => (data ? Buffer.from(data, "base64") : undefined);
  const ca = decoded(cluster["certificate-authority-data"]);
  if (ca && !ca.includes("-----BEGIN CERTIFICATE-----")) {
    throw new KubeconfigError("has certificate-authority-data that is not a PEM certificate in base64");
  }
  const options = {
    ca,
    cert: decoded(user["client-certificate-data"]),
    key: decoded(user["client-key-data"]),
    rejectUnauthorized: !cluster["insecure-skip-tls-verify"],
    ...(cluster["tls-server-name"] && { servername: cluster["tls-server-name"] }),
    ...(user.token && { headers: { authorization: `Bearer ${user.token}` } }),
  };
  return { server, options };
}

/** A client for another cluster, from a kubeconfig that someone else wrote. It makes no request. */
export function connectForeign(kubeconfig: string, options: Omit<ClientOptions, "kubeconfig" | "context">): Client {
  const transport = new Transport({ maxAnswerLength, ...options, fixedCredentials: true }, credentialsIn(kubeconfig));
  return new Client(transport, options);
}

/** All that a kubeconfig says but its login. */
export interface ForeignEndpoint {
  server: string;
  /** PEM */
  ca: string | undefined;
  serverName: string | undefined;
}

export function endpointIn(kubeconfig: string): ForeignEndpoint {
  const { server, options } = credentialsIn(kubeconfig);
  return { server: server.href.replace(/\/$/, ""), ca: options.ca?.toString(), serverName: options.servername };
}
