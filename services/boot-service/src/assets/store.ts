import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createReadStream } from "node:fs";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { formatFault, headBytes } from "@ingot/disk-image/formats";
import { type Asset, type AssetState, checksumOf } from "./asset.ts";
import { download, DownloadError, downloadLimits, imageLimits, type Progress } from "./download.ts";
import type { Outbound } from "./outbound.ts";

const maxDownloads = 8;
const firstRetryMs = 1000;
const lastRetryMs = 300_000;
/** An Image is large, and its checksum is as a rule corrected by an edit, which starts afresh. */
const mismatchRetryMs = 3_600_000;
const progressMs = 3000;
const wrongFormat = "FormatMismatch";
/** Nothing else in the folder is ever removed. */
const ownFile = /^([0-9a-f]{64})\.asset(\..+\.partial)?$/;

interface Entry {
  state: AssetState;
  stop: AbortController;
  /** Ends the pause after a failed attempt. */
  hurry?: AbortController;
  /** Of the download under way, once that has taken long enough to be worth telling. */
  progress?: Progress | undefined;
}

interface StoreOptions {
  dir: string;
  wayOut?: Outbound;
  onChange(asset: Asset, state: AssetState): void;
  onProgress?(asset: Asset): void;
  onError(error: unknown): void;
}

const keys = new WeakMap<Asset, string>();

/** A file is named after its URL and checksum, so a change to either can never be answered with the old file. */
function keyOf(asset: Asset): string {
  const key =
    keys.get(asset) ??
    createHash("sha256")
      .update(`${checksumOf(asset).hex}${asset.format ?? ""} ${asset.url}`)
      .digest("hex");
  keys.set(asset, key);
  return key;
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** Keeps on this replica's disk exactly the files that are wanted. */
export class AssetStore {
  readonly #options: StoreOptions;
  readonly #entries = new Map<string, Entry>();
  readonly #running = new Set<Promise<void>>();
  readonly #waitingForSlot: (() => void)[] = [];
  /** Emits a key when an attempt at its file ends. */
  readonly #attempts = new EventEmitter().setMaxListeners(0);
  #downloads = 0;
  #sweeping: Promise<void> = Promise.resolve();
  #swept = false;
  #closed = false;

  constructor(options: StoreOptions) {
    this.#options = options;
  }

  stateOf(asset: Asset): AssetState {
    return this.#entries.get(keyOf(asset))?.state ?? { state: "fetching" };
  }

  progressOf(asset: Asset): Progress | undefined {
    return this.#entries.get(keyOf(asset))?.progress;
  }

  /** Whether some wanted file has not had its first attempt. */
  get fetching(): boolean {
    return this.#entries.values().some(({ state }) => state.state === "fetching");
  }

  /** The state after the attempt that is under way, or the next one, which is brought forward. The signal ends the wait. */
  async awaited(asset: Asset, signal: AbortSignal): Promise<AssetState> {
    const key = keyOf(asset);
    const entry = this.#entries.get(key);
    if (entry && entry.state.state !== "ready") {
      entry.hurry?.abort();
      const wait = AbortSignal.any([signal, entry.stop.signal]);
      await once(this.#attempts, key, { signal: wait }).catch(() => undefined);
    }
    return this.stateOf(asset);
  }

  /** Takes the whole set each time: what is new is fetched, and what is absent is removed. */
  want(assets: Asset[]): void {
    if (this.#closed) return;
    const wanted = new Map(assets.map((asset) => [keyOf(asset), asset]));
    for (const [key, entry] of this.#entries) {
      if (wanted.has(key)) continue;
      entry.stop.abort();
      this.#entries.delete(key);
    }
    this.#sweeping = this.#sweeping.then(() => this.#sweep()).catch((error: unknown) => this.#options.onError(error));
    for (const [key, asset] of wanted) if (!this.#entries.has(key)) this.#begin(key, asset);
  }

  /** Fetches a file again that something else has removed from the disk. */
  lost(asset: Asset): void {
    const key = keyOf(asset);
    if (!this.#closed && this.#entries.get(key)?.state.state === "ready") this.#begin(key, asset);
  }

  /** Ends the downloads and keeps the finished files for the next start. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const { stop } of this.#entries.values()) stop.abort();
    await Promise.all([...this.#running, this.#sweeping]);
  }

  #begin(key: string, asset: Asset): void {
    const entry: Entry = { state: { state: "fetching" }, stop: new AbortController() };
    this.#entries.set(key, entry);
    const running = this.#obtain(asset, join(this.#options.dir, `${key}.asset`), entry)
      .catch((error: unknown) => this.#options.onError(error))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
  }

  async #obtain(asset: Asset, path: string, entry: Entry): Promise<void> {
    const { signal } = entry.stop;
    // A sweep that is under way may be about to remove this very file.
    await this.#sweeping;
    for (let retryMs = firstRetryMs; !signal.aborted; retryMs = Math.min(retryMs * 2, lastRetryMs)) {
      const state = await this.#attempt(asset, path, entry);
      if (entry.stop.signal.aborted) return;
      entry.state = state;
      this.#options.onChange(asset, state);
      this.#attempts.emit(keyOf(asset));
      // The same bytes would fail in the same way.
      if (state.state === "ready" || (state.state === "failed" && state.reason === wrongFormat)) return;
      if (asset.format && state.state === "failed" && state.reason === "ChecksumMismatch")
        await pause(mismatchRetryMs, signal);
      entry.hurry = new AbortController();
      // However many machines ask, the server is spared the first second.
      await pause(firstRetryMs, signal);
      await pause(retryMs - firstRetryMs, AbortSignal.any([signal, entry.hurry.signal]));
    }
  }

  async #attempt(asset: Asset, path: string, entry: Entry): Promise<AssetState> {
    if (await isIntact(path, asset)) return judged(path, asset);
    if (this.#downloads < maxDownloads) this.#downloads++;
    else await new Promise<void>((resolve) => this.#waitingForSlot.push(resolve));
    let latest: Progress | undefined;
    const telling = setInterval(() => {
      entry.progress = latest;
      this.#options.onProgress?.(asset);
    }, progressMs);
    try {
      // If this fails, so does the download, with the better message.
      await mkdir(this.#options.dir, { recursive: true }).catch(() => undefined);
      const limits = asset.format ? imageLimits : downloadLimits;
      await download(asset, path, entry.stop.signal, limits, this.#options.wayOut, (progress) => (latest = progress));
      return await judged(path, asset);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      return { state: "failed", reason: error.reason, message: error.message };
    } finally {
      clearInterval(telling);
      entry.progress = undefined;
      const next = this.#waitingForSlot.shift();
      if (next) next();
      else this.#downloads--;
    }
  }

  async #sweep(): Promise<void> {
    await mkdir(this.#options.dir, { recursive: true });
    for (const name of await readdir(this.#options.dir)) {
      const [, key, partial] = ownFile.exec(name) ?? [];
      // Downloads wait for the first sweep, so a partial file that it meets was left by a crash.
      const unused = key !== undefined && (!this.#entries.has(key) || (partial !== undefined && !this.#swept));
      if (unused) await rm(join(this.#options.dir, name), { force: true });
    }
    this.#swept = true;
  }
}

async function judged(path: string, { format }: Asset): Promise<AssetState> {
  const fault = format && formatFault(await buffer(createReadStream(path, { end: headBytes - 1 })), format);
  return fault ? { state: "failed", reason: wrongFormat, message: fault } : { state: "ready", path };
}

/** Whether an earlier run left the file, and it still matches its checksum. */
async function isIntact(path: string, asset: Asset): Promise<boolean> {
  const { algorithm, hex } = checksumOf(asset);
  try {
    if (!hex) return (await stat(path)).size > 0;
    const hash = createHash(algorithm);
    for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
    return hash.digest("hex") === hex;
  } catch {
    return false;
  }
}
