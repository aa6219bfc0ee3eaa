// Not node:http, which takes a download 64 KiB at a time, each in a new buffer. That costs more than unpacking it.
import { connect } from "node:net";
import { formatHostPort, type HostPort } from "@ingot/endpoint";

const BATCH_BYTES = 2 * 1024 * 1024;
const MAX_HEAD_BYTES = 16 * 1024;

interface Options {
  server: HostPort;
  localAddress: string | undefined;
  silenceMs: number;
  signal: AbortSignal;
}

export interface Answer extends AsyncDisposable {
  status: number;
  header(name: string): string | undefined;
  /** Ends when the connection does, so the reader has to know how much to expect. */
  body: AsyncIterable<Buffer>;
}

/** What a server sends in reply, read straight into large buffers. Until `isBulk` says so, no read is held back. */
async function* exchange(request: string, options: Options, isBulk: () => boolean): AsyncGenerator<Buffer> {
  const { server, localAddress, silenceMs, signal } = options;
  const ready: Buffer[] = [];
  let [batch, start, filled] = [Buffer.allocUnsafeSlow(BATCH_BYTES), 0, 0];
  let wake = (): void => undefined;
  const release = (): void => {
    if (filled > start) ready.push(batch.subarray(start, (start = filled)));
    if (filled === BATCH_BYTES) [batch, start, filled] = [Buffer.allocUnsafeSlow(BATCH_BYTES), 0, 0];
    wake();
  };
  const callback = (bytes: number): boolean => {
    filled += bytes;
    if (filled === BATCH_BYTES || !isBulk()) release();
    return ready.length < 2;
  };
  const onread = { buffer: () => batch.subarray(filled), callback };
  const socket = connect({ ...server, localAddress, onread, timeout: silenceMs });
  const stop = (): void => void socket.destroy(new Error("the download was stopped"));
  signal.addEventListener("abort", stop);
  // The cause is read from the socket once what came before it has been passed on.
  socket.on("error", () => undefined).on("close", release);
  socket.on("timeout", () => socket.destroy(new Error(`it was silent for ${silenceMs / 1000} s`))).write(request);
  try {
    for (;;) {
      signal.throwIfAborted();
      if (socket.destroyed) release();
      const next = ready.shift();
      socket.resume();
      if (next) yield next;
      else if (socket.errored) throw socket.errored;
      else if (socket.destroyed) return;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    signal.removeEventListener("abort", stop);
    socket.destroy();
  }
}

/** In HTTP/1.0, to which no server or proxy answers in chunks. */
export async function httpGet(path: string, headers: string[], options: Options): Promise<Answer> {
  if (!/^\/[!-~]*$/.test(path)) throw new Error("the path is not one that can be asked for");
  const request = [`GET ${path} HTTP/1.0`, `Host: ${formatHostPort(options.server)}`, ...headers, "", ""].join("\r\n");
  let seen: Buffer = Buffer.alloc(0);
  let isBulk = false;
  const chunks = exchange(request, options, () => isBulk);
  const close = async (): Promise<void> => {
    await chunks.return(undefined);
  };
  while (!seen.includes("\r\n\r\n")) {
    const next = seen.length > MAX_HEAD_BYTES ? undefined : await chunks.next();
    if (!next || next.done) {
      await close();
      throw new Error("it gave no HTTP answer");
    }
    seen = Buffer.concat([seen, next.value]);
  }
  isBulk = true;
  const end = seen.indexOf("\r\n\r\n");
  const [statusLine = "", ...lines] = seen.toString("latin1", 0, end).split("\r\n");
  return {
    status: Number(statusLine.split(" ")[1]),
    header: (name) =>
      lines
        .find((line) => line.toLowerCase().startsWith(`${name}:`))
        ?.slice(name.length + 1)
        .trim(),
    body: (async function* () {
      if (seen.length > end + 4) yield seen.subarray(end + 4);
      yield* chunks;
    })(),
    [Symbol.asyncDispose]: close,
  };
}
