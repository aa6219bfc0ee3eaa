import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Server } from "@ingot/api";
import type { TokenKey } from "@ingot/pki/tokens";
import { type BootKeys, tokenLifetimes } from "./keys.ts";
import type { MediaContent } from "./media-content.ts";

// power-service writes a ticket and boot-service reads it. It is the whole file name of a Server's ISO, in hex because
// some BMCs take only short, plain URLs. Its proof covers what goes into the ISO, so it is void once that changes.

/** boot-service's route. */
export const mediaFolder = "media";

export interface MediaTicket {
  /** Stands for the Server, whose name may be too long for a URL. */
  handle: string;
  /** In milliseconds. The ISO's tokens date from then, whichever replica signs them. */
  issuedAt: number;
  proof: string;
}

/** A request that is repeated within this time gives the same URL, and so does not pull the disc from under a boot. */
const issueStepMs = 5 * 60_000;

export function mediaHandle({ metadata }: Server): string {
  return createHash("sha256").update(metadata.uid).digest("hex").slice(0, 12);
}

/** A ticket ends with the token that its ISO carries. */
export function mediaLifetime(target: MediaContent["target"]): number {
  return target === "agent" ? tokenLifetimes.boot : tokenLifetimes.config;
}

function proofOf(key: TokenKey, pins: readonly string[], content: MediaContent, issuedAt: number): string {
  // Only the agent is told the pins.
  const subject = JSON.stringify([issuedAt, content, content.target === "agent" ? pins : []]);
  const proof = createHmac("sha256", Buffer.from(key.secret, "base64url")).update(`ingot-media-v1.${subject}`);
  return proof.digest("hex").slice(0, 32);
}

/** The ISO's file name. */
export function issueTicket(
  { ring: [key], pins }: BootKeys,
  server: Server,
  content: MediaContent,
  now: number,
): string {
  if (!key) throw new Error("Cannot sign the name of an ISO: the key ring is empty.");
  const issuedAt = now - (now % issueStepMs);
  const seconds = (issuedAt / 1000).toString(16).padStart(8, "0");
  return `${mediaHandle(server)}${seconds}${proofOf(key, pins, content, issuedAt)}.iso`;
}

export function parseTicket(fileName: string): MediaTicket | undefined {
  const [, handle, seconds, proof] = /^([\da-f]{12})([\da-f]{8})([\da-f]{32})\.iso$/.exec(fileName) ?? [];
  return handle && seconds && proof ? { handle, issuedAt: Number.parseInt(seconds, 16) * 1000, proof } : undefined;
}

/** The keys as they were when the ticket was issued, if it is genuine, in time and for this very content. */
export function redeemTicket(
  { ring, pins }: BootKeys,
  { issuedAt, proof }: MediaTicket,
  content: MediaContent,
  now: number,
): BootKeys | undefined {
  if (now >= issuedAt + mediaLifetime(content.target)) return undefined;
  // A rotation that has begun since has added a pin, or put another key first.
  const earlierPins = [pins, ...pins.map((added) => pins.filter((pin) => pin !== added))];
  return ring
    .flatMap((key) => earlierPins.map((then) => ({ key, then })))
    .filter(({ key, then }) => timingSafeEqual(Buffer.from(proof), Buffer.from(proofOf(key, then, content, issuedAt))))
    .map(({ key, then }): BootKeys => ({ ring: [key], pins: then }))
    .at(0);
}
