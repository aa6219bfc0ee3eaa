import { explain, isLoginFault, parseEndpoint, withConnection } from "./connection.ts";
import type { NatsLogin } from "./login.ts";
import { managerOf, streamExists, streams } from "./stream.ts";

export type NatsHealth =
  | { state: "unreachable" | "login-refused"; cause: string }
  | { state: "no-jetstream" | "no-stream" | "ready"; version: string };

/** Looks at NATS, and creates nothing there. */
export async function probeNats(url: string, login: NatsLogin | undefined, signal: AbortSignal): Promise<NatsHealth> {
  const endpoint = { ...parseEndpoint(url), login: () => login };
  try {
    return await withConnection(endpoint, "ingot", signal, async (connection) => {
      const { version = "", jetstream } = connection.info ?? {};
      if (!jetstream) return { state: "no-jetstream", version };
      return {
        state: (await streamExists(await managerOf(connection), streams.steps)) ? "ready" : "no-stream",
        version,
      };
    });
  } catch (error) {
    const cause = signal.aborted ? "it did not answer in time" : explain(error);
    return { state: isLoginFault(error) ? "login-refused" : "unreachable", cause };
  }
}
