import type { IncomingMessage } from "node:http";
import { BmcError } from "./error.ts";

export async function readBody(response: IncomingMessage, maxKib: number, sender: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxKib * 1024) {
      throw new BmcError(
        "BadResponse",
        `${sender} sent more than ${maxKib} KiB. Check the endpoint, and the service behind it.`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
