import { createReadStream } from "node:fs";
import type { ServerClaim } from "@ingot/api";
import { messageOf } from "@ingot/kube";

/** What a Secret can hold. */
const maxFileBytes = 1024 * 1024;

/** `-` is standard input. */
export async function readInput(path: string, flag: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > maxFileBytes) throw new Error("it has over 1 MiB");
    }
    if (size === 0) throw new Error("it is empty");
  } catch (cause) {
    throw new Error(`Cannot use ${flag} ${path}: ${messageOf(cause)}. Give another file.`, { cause });
  }
  return Buffer.concat(chunks);
}

/** The keys of a file like authorized_keys. It never quotes the file, which may be a private key given by mistake. */
export function publicKeysIn(text: string, path: string): string[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isKey = (line: string): boolean => line !== "" && !line.startsWith("#");
  const wrong = lines.findIndex((line) => isKey(line) && !/(?:^|\s)(?:ssh|ecdsa|sk)-\S{1,64} AAAA/.test(line));
  if (wrong < 0 && lines.some(isKey)) return lines.filter(isKey);
  const fault = wrong < 0 ? "it has no key" : `line ${wrong + 1} is no public key`;
  throw new Error(`Cannot use --ssh-key ${path}: ${fault}. Give a file such as ~/.ssh/id_ed25519.pub.`);
}

const textHints = ["serialNumber", "wwid", "path", "productName", "type"];
const sizeHints = ["minSizeGiB", "maxSizeGiB"];

/** The API server would drop a misspelt key, and the image might then go to another disk. */
export function rootDeviceIn(pairs: readonly string[]): ServerClaim["spec"]["rootDevice"] {
  const hints = pairs.map((pair): [string, string | number] => {
    const [, key = "", value = ""] = /^(\w+)=(.+)$/.exec(pair) ?? [];
    if (textHints.includes(key)) return [key, value];
    if (sizeHints.includes(key) && /^\d{1,9}$/.test(value)) return [key, Number(value)];
    throw new Error(
      `Cannot use --root-device ${pair}. Write KEY=TEXT for ${textHints.join(", ")}, or KEY=NUMBER for ${sizeHints.join(", ")}.`,
    );
  });
  return Object.fromEntries(hints);
}
