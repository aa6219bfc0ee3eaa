import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { connect, type ConnectionOptions, type NatsConnection } from "nats";
import { authenticatorFor, type NatsLogin } from "./login.ts";

/** How long NATS may take to greet us or to answer one request. */
export const answerTimeoutMs = 5000;

export interface Endpoint {
  /** For messages: it holds no credentials. */
  label: string;
  options: ConnectionOptions;
  /** Asked at every dial. It takes the place of a login in the URL. */
  login?: () => NatsLogin | undefined;
}

/** Reads `[nats://|tls://][USER:PASSWORD@|TOKEN@]HOST[:PORT]`, or several of them separated by commas. */
export function parseEndpoint(text: string): Endpoint {
  const urls = text.split(",").map((item) => {
    const url = URL.parse(item.includes("://") ? item.trim() : `nats://${item.trim()}`);
    if (!url?.hostname || !["nats:", "tls:"].includes(url.protocol)) {
      throw new Error("The NATS URL is not valid. Write it as nats://HOST:PORT, or tls://HOST:PORT for TLS.");
    }
    return url;
  });
  const servers = urls.map((url) => `${url.hostname}:${url.port || "4222"}`);
  const login = urls.find((url) => url.username);
  const user = decodeURIComponent(login?.username ?? "");
  const pass = decodeURIComponent(login?.password ?? "");
  return {
    label: servers.join(","),
    options: {
      servers,
      ...(user && (pass ? { user, pass } : { token: user })),
      ...(urls.some((url) => url.protocol === "tls:") && { tls: {} }),
    },
  };
}

// The client cannot cancel a dial, and when a frozen server accepts but never greets, it times out and leaves
// the socket open: one leak per attempt, and a process that cannot exit. So we learn of each socket it opens.
const dialling = new AsyncLocalStorage<(socket: Socket) => void>();
subscribe("net.client.socket", (message) => dialling.getStore()?.((message as { socket: Socket }).socket));

/** Runs `use` on a connection of its own, which is gone afterwards, and at once if `signal` aborts. */
export async function withConnection<T>(
  endpoint: Endpoint,
  name: string,
  signal: AbortSignal,
  use: (connection: NatsConnection) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const sockets: Socket[] = [];
  const hangUp = (): void => sockets.forEach((socket) => socket.destroy());
  const adopt = (socket: Socket): void => {
    sockets.push(socket);
    if (signal.aborted) setImmediate(hangUp);
  };
  signal.addEventListener("abort", hangUp);
  let connection: NatsConnection | undefined;
  try {
    const login = endpoint.login?.();
    const { servers, tls } = endpoint.options;
    connection = await dialling.run(adopt, connect, {
      ...(login ? { servers, ...(tls && { tls }), authenticator: authenticatorFor(login) } : endpoint.options),
      name,
      timeout: answerTimeoutMs,
      // Callers redial, because they must also check that the stream still exists.
      reconnect: false,
      // The client's own resolver skips /etc/hosts and search domains, which names like "nats" need.
      resolve: false,
    });
    return await use(connection);
  } finally {
    signal.removeEventListener("abort", hangUp);
    await connection?.close();
    hangUp();
  }
}

export function isLoginFault(error: unknown): boolean {
  return ["AUTHORIZATION_VIOLATION", "BAD_CREDS"].includes((error as { code?: string } | undefined)?.code ?? "");
}

/** Why talking to NATS failed, in words: the client's messages are bare codes. */
export function explain(error: unknown): string {
  const { code, message } = (error ?? {}) as { code?: string; message?: string };
  const causes: Record<string, string> = {
    CONNECTION_REFUSED: "the connection was refused",
    AUTHORIZATION_VIOLATION: "the login is missing or wrong",
    BAD_CREDS: "the login's creds are not a NATS credentials file",
    TIMEOUT: `it did not answer within ${answerTimeoutMs / 1000} s`,
    "503": "JetStream is off or its stream is gone",
  };
  return causes[code ?? ""] ?? message ?? "the connection closed";
}
