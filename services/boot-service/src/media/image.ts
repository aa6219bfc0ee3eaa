import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { bootableIso, type Extent, fatVolume, type Iso, readExtents, sizeOf } from "@ingot/iso";
import { type Architecture, initrdName, KernelArgsError, kernelName } from "@ingot/lifecycle";
import { refusal, type Refusal } from "../answer/answer.ts";
import type { KernelBoot } from "../answer/kernel-boot.ts";
import { findKernelFile } from "../answer/kernel-file.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { type GrubSettings, kernelConfig } from "../grub/kernel-config.ts";
import { grubName, shimName, type SignedLoaders } from "../grub/signed-loaders.ts";
import { writeHead } from "../http/send.ts";

export interface Image extends Iso {
  /** The same on every replica that would send the same bytes. */
  tag: string;
  /** The last byte that GRUB reads before it starts the kernel. */
  lastNeeded: number;
}

/** How long a request waits for this replica's own download. An idle connection is cut after 60 s. */
const downloadWaitMs = 50_000;
const afterFailure = "echo 'Ingot: the kernel did not start. Restarting in 10 seconds.'\nsleep 10\nreboot\n";

const bootImages = new WeakMap<SignedLoaders, Extent[]>();

function bootImageOf(loaders: SignedLoaders, architecture: Architecture): Extent[] {
  const volume =
    bootImages.get(loaders) ??
    fatVolume({
      // The name under which firmware looks for a program on removable media.
      [`EFI/BOOT/${shimName(architecture).replace("shim", "BOOT")}`]: { kind: "bytes", bytes: loaders.shim },
      [`EFI/BOOT/${grubName(architecture)}`]: { kind: "bytes", bytes: loaders.cdGrub },
    });
  bootImages.set(loaders, volume);
  return volume;
}

/** The ISO that starts a kernel through shim and GRUB. It holds only the paths of the kernel and initrd. */
export async function imageOf(
  context: Pick<Context, "files" | "environments">,
  store: AssetStore,
  { name, hasInitrd, commandLine }: KernelBoot,
  { architecture, settings }: { architecture: Architecture; settings: GrubSettings },
): Promise<Image | Refusal> {
  const loaders = context.files.signed[architecture];
  if (typeof loaders === "string") return refusal(404, "missing-loaders", `An ISO needs shim and GRUB: ${loaders}.`);

  let config: Buffer;
  try {
    const initrd = hasInitrd ? `/${initrdName}` : undefined;
    config = Buffer.from(kernelConfig({ kernel: `/${kernelName}`, initrd, commandLine, settings }) + afterFailure);
  } catch (error) {
    if (!(error instanceof KernelArgsError)) throw error;
    return refusal(412, "bad-kernel-args", error.message);
  }

  const files: Record<string, Extent> = { "boot/grub/grub.cfg": { kind: "bytes", bytes: config } };
  const patience = AbortSignal.timeout(downloadWaitMs);
  for (const file of hasInitrd ? [kernelName, initrdName] : [kernelName]) {
    const found = await findKernelFile(context, store, { name, file, patience });
    if (found.state === "fetching") return refusal(503, "asset-not-ready", `${name}'s ${file} is still being fetched.`);
    if (found.state !== "ready") {
      return refusal(404, "asset-not-ready", `${name} has no ${file} here. The Environment's status says why.`);
    }
    files[file] = { kind: "file", path: found.path, size: (await stat(found.path)).size };
  }

  const iso = bootableIso({ label: "INGOT", bootImage: bootImageOf(loaders, architecture), files });
  const ends = Object.entries(files).map(([file, extent]) => (iso.offsets.get(file) ?? 0) + sizeOf([extent]));
  const tag = createHash("sha256").update(config).update(ends.join()).digest("base64url");
  return { ...iso, tag, lastNeeded: Math.max(...ends) - 1 };
}

/** `onBoot` is called if the range that is asked for lets the machine start its kernel, which happens once a boot. */
export async function sendImage(
  request: IncomingMessage,
  response: ServerResponse,
  { extents, size, tag, lastNeeded }: Image,
  onBoot: () => void,
): Promise<void> {
  // UEFI HTTP boot goes by this type to mount a download as a CD.
  const range = writeHead(request, response, { size, tag, type: "application/vnd.efi-iso" });
  if (!range) {
    response.end();
    return;
  }
  // A client may ask for "the rest" and hang up after a sector, so only what has been sent counts.
  async function* watched(sent: number): AsyncGenerator<Uint8Array> {
    for await (const chunk of readExtents(extents, { start: sent, end: range?.end ?? 0 })) {
      if (sent <= lastNeeded && sent + chunk.length > lastNeeded) onBoot();
      sent += chunk.length;
      yield chunk;
    }
  }
  await pipeline(watched(range.start), response);
}
