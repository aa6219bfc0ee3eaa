import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { stateDir } from "./folders.ts";
import { lockState } from "./lock.ts";
import { reservePort } from "./ports.ts";
import { findProgram } from "./programs/find.ts";
import { restartable } from "./restartable.ts";

export interface LocalNats extends AsyncDisposable {
  /** host:port */
  readonly address: string;
  readonly url: string;
  /** The pid of the latest start. */
  readonly pid: number;
  readonly stop: () => Promise<void>;
  /** Starts it again, on the same port and with the same streams. */
  readonly start: () => Promise<void>;
}

/** Starts nats-server with JetStream on loopback. Streams are kept in `dir`/nats, or else in a temporary folder. */
export async function startNats({ dir }: { dir?: string } = {}): Promise<LocalNats> {
  const [command, port] = await Promise.all([findProgram("nats-server"), reservePort()]);
  await using undo = new AsyncDisposableStack();
  const state = undo.use(stateDir(dir, "nats")).path;
  undo.use(await lockState(state));

  const args = ["--jetstream", "--store_dir", state, "--addr", "127.0.0.1", "--port", String(port)];
  const server = restartable({ name: "nats-server", command, args, log: join(state, "nats-server.log") }, () =>
    greeting(port),
  );
  undo.defer(server.stop);
  await server.start();

  const parts = undo.move();
  return {
    address: `127.0.0.1:${port}`,
    url: `nats://127.0.0.1:${port}`,
    get pid() {
      return server.pid();
    },
    stop: server.stop,
    start: server.start,
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}

// The server greets clients only once JetStream has recovered its streams.
async function greeting(port: number): Promise<void> {
  const socket = connect(port, "127.0.0.1");
  try {
    await once(socket, "data", { signal: AbortSignal.timeout(2000) });
  } finally {
    socket.destroy();
  }
}
