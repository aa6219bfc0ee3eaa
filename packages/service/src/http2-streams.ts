import { constants, type ServerHttp2Stream } from "node:http2";

export const streamLimits = {
  /** Streams whose request is still coming, or whose answer is not being taken. */
  unsettled: 2048,
  unsettledMs: 60_000,
  /** Requests over this size share `largeBytesInAll`, for as long as their streams are open. */
  largeBytes: 16 * 1024,
  largeBytesInAll: 32 * 2 ** 20,
};

export const hasWholeRequest = (stream: ServerHttp2Stream): boolean => stream.state.remoteClose === 1;

/** Bounds what all of a server's HTTP/2 streams hold together. A limit for each is multiplied by every connection. */
export class StreamBudget {
  readonly #limits: typeof streamLimits;
  /** Oldest first. Each is looked at only when its time is up or its place is needed. */
  readonly #unsettled = new Map<ServerHttp2Stream, { timer: NodeJS.Timeout; wasWriting: boolean }>();
  readonly #large = new Map<ServerHttp2Stream, number>();
  #largeBytes = 0;

  constructor(limits = streamLimits) {
    this.#limits = limits;
  }

  add(stream: ServerHttp2Stream): void {
    for (const oldest of this.#unsettled.keys()) {
      if (this.#unsettled.size < this.#limits.unsettled) break;
      this.#judge(oldest);
    }
    this.#watch(stream, false);
    let bytes = 0;
    // Unlike `on`, this does not set the stream flowing before its handler reads.
    stream.prependListener("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > this.#limits.largeBytes && !stream.destroyed) this.#weigh(stream, bytes);
    });
    stream.once("close", () => this.#forget(stream));
  }

  #watch(stream: ServerHttp2Stream, wasWriting: boolean): void {
    const timer = setTimeout(() => this.#judge(stream), this.#limits.unsettledMs).unref();
    this.#unsettled.set(stream, { timer, wasWriting });
  }

  #judge(stream: ServerHttp2Stream): void {
    const { timer, wasWriting } = this.#unsettled.get(stream) ?? {};
    clearTimeout(timer);
    this.#unsettled.delete(stream);
    const isWriting = stream.writableLength > 0;
    if (!hasWholeRequest(stream) || (isWriting && wasWriting)) this.#cut(stream);
    // Its answer may have been written just now.
    else if (isWriting) this.#watch(stream, true);
  }

  #weigh(stream: ServerHttp2Stream, bytes: number): void {
    this.#largeBytes += bytes - (this.#large.get(stream) ?? 0);
    this.#large.set(stream, bytes);
    if (this.#largeBytes <= this.#limits.largeBytesInAll) return;
    const [largest] = this.#large.entries().reduce((most, each) => (each[1] > most[1] ? each : most));
    this.#cut(largest);
  }

  #cut(stream: ServerHttp2Stream): void {
    this.#forget(stream);
    stream.close(constants.NGHTTP2_CANCEL);
    // `close` alone waits for what is still to be written.
    stream.destroy();
  }

  #forget(stream: ServerHttp2Stream): void {
    clearTimeout(this.#unsettled.get(stream)?.timer);
    this.#unsettled.delete(stream);
    this.#largeBytes -= this.#large.get(stream) ?? 0;
    this.#large.delete(stream);
  }
}
