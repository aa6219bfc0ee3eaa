import { hash } from "node:crypto";
import { formatHostPort, type HostPort } from "@ingot/endpoint";
import { messageOf } from "@ingot/kube";
import { MIB } from "../memo.ts";
import { Obstacle } from "../obstacle.ts";
import { archiveLimits } from "./archive.ts";

/** What Flux's source-controller publishes in a source's status. */
export interface Artifact {
  url?: string;
  digest?: string;
}

const timeoutMs = 60_000;

async function read(url: URL): Promise<Buffer | undefined> {
  const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(timeoutMs) });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`it answers ${response.status}`);
  }
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > archiveLimits.packedBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Gives the archive only if it has the digest. `address` takes the place of the URL's host. */
export async function download(label: string, artifact: Artifact, address: HostPort | undefined): Promise<Buffer> {
  const unreadable = (why: string, retry = false): Obstacle =>
    new Obstacle("SourceUnreadable", `The artifact of ${label} ${why}.`, { retry });
  const [, algorithm, expected] = /^(sha256|sha384|sha512):([0-9a-f]+)$/.exec(artifact.digest ?? "") ?? [];
  if (!algorithm) throw unreadable("has no SHA-2 digest. Set source-controller's --artifact-digest-algo to sha256");
  const url = URL.parse(artifact.url ?? "");
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw unreadable("has no plain http or https URL. Check source-controller's --storage-adv-addr");
  }
  if (address) url.host = formatHostPort(address);

  const packed = await read(url).catch((error: unknown) => {
    const why = messageOf((error as Error).cause ?? error);
    throw unreadable(
      `cannot be downloaded from ${url.host}: ${why}. Check that Flux's NetworkPolicy lets addon-service in`,
      true,
    );
  });
  if (!packed)
    throw unreadable(`is larger than ${archiveLimits.packedBytes / MIB} MiB. Leave files out with its spec.ignore`);
  if (hash(algorithm, packed) !== expected)
    throw unreadable("does not have the digest in its status. Check source-controller", true);
  return packed;
}
