import { DEFAULT_BLOCK_BYTES, type TftpOptions } from "./codec.ts";

/** Fills a 1,500-byte Ethernet frame. Boot ROMs handle IP fragments badly. */
export const MAX_BLOCK_BYTES = 1468;
const MIN_BLOCK_BYTES = 8;
export const MAX_WINDOW_BLOCKS = 16;
/** A longer time-out would let a silent client hold its place for many minutes. */
const MAX_TIMEOUT_SECONDS = 30;

export interface Terms {
  blockBytes: number;
  windowBlocks: number;
  /** Only if the client chose one. */
  timeoutSeconds: number | undefined;
  /** What to acknowledge. If it is empty, the transfer starts with data. */
  accepted: TftpOptions;
}

/** Settles the options of RFC 2348, 2349 and 7440. One that is unknown or out of range is left unacknowledged. */
export function negotiate(asked: TftpOptions, fileBytes: number): Terms {
  const terms: Terms = {
    blockBytes: DEFAULT_BLOCK_BYTES,
    windowBlocks: 1,
    timeoutSeconds: undefined,
    accepted: new Map(),
  };
  for (const [name, text] of asked) {
    if (!/^\d{1,10}$/.test(text)) continue;
    const value = Number(text);
    let answer: number;
    if (name === "blksize" && value >= MIN_BLOCK_BYTES) answer = terms.blockBytes = Math.min(value, MAX_BLOCK_BYTES);
    else if (name === "windowsize" && value >= 1) answer = terms.windowBlocks = Math.min(value, MAX_WINDOW_BLOCKS);
    else if (name === "timeout" && value >= 1 && value <= MAX_TIMEOUT_SECONDS) answer = terms.timeoutSeconds = value;
    // curl takes a size of 0 for an error.
    else if (name === "tsize" && fileBytes > 0) answer = fileBytes;
    else continue;
    terms.accepted.set(name, String(answer));
  }
  return terms;
}
