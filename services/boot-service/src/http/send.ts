import { createHash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { parseRange } from "./range.ts";

/** Scripts carry tokens and answers change from boot to boot, so no proxy may keep one. */
export function sendText(response: ServerResponse, status: number, body: string): void {
  response.writeHead(status, {
    "content-type": "text/plain; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  });
  response.end(body);
}

const programTags = new WeakMap<Buffer, string>();

export function sendProgram(request: IncomingMessage, response: ServerResponse, name: string, program: Buffer): void {
  const tag = programTags.get(program) ?? createHash("sha256").update(program).digest("base64url");
  programTags.set(program, tag);
  // UEFI HTTP boot goes by the media type to tell a program from a disk image.
  const type = name.endsWith(".efi") ? "application/efi" : "application/octet-stream";
  const range = writeHead(request, response, { size: program.length, tag, type });
  response.end(range && program.subarray(range.start, range.end + 1));
}

/** Returns the bytes to send, if any. */
export function writeHead(
  request: IncomingMessage,
  response: ServerResponse,
  { size, tag, type }: { size: number; tag: string; type: string },
): { start: number; end: number } | undefined {
  const etag = `"${tag}"`;
  // A client that resumes must not join the start of an old file to the end of a new one.
  const sameFile = (request.headers["if-range"] ?? etag) === etag;
  const asked = sameFile ? parseRange(request.headers.range, size) : "whole";
  if (asked === "unsatisfiable") {
    response.writeHead(416, { "content-range": `bytes */${size}`, "content-length": 0 });
    return undefined;
  }
  const { start, end } = asked === "whole" ? { start: 0, end: size - 1 } : asked;
  response.writeHead(asked === "whole" ? 200 : 206, {
    // Some firmware compares header names letter for letter.
    "Content-Type": type,
    "Content-Length": end - start + 1,
    "Accept-Ranges": "bytes",
    "Cache-Control": "no-cache",
    ETag: etag,
    ...(asked !== "whole" && { "Content-Range": `bytes ${start}-${end}/${size}` }),
  });
  return request.method === "HEAD" || size === 0 ? undefined : { start, end };
}
