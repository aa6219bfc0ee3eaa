import { createHash } from "node:crypto";
import { findBootImage, findFile, type ReadAt } from "@ingot/iso";
import type { BootContext } from "../boot-context.ts";
import type { Handover } from "../firmware/handover.ts";
import { runGrub } from "../grub/grub.ts";
import type { Fetched } from "../http.ts";

const CONFIG = "/boot/grub/grub.cfg";
const READ_BYTES = 1 << 20;

/** What firmware, shim and GRUB do with a disc. Rejects if it cannot be booted. */
export async function bootDisc(context: BootContext, read: ReadAt): Promise<Handover> {
  const { hardware, say } = context;
  const bootImage = await findBootImage(read);
  if (!bootImage || hardware.firmware === "bios") throw new Error("The disc has nothing that this firmware can boot");
  const bootSector = await read({ offset: bootImage.offset, size: 512 });
  if (bootSector.readUInt16BE(510) !== 0x55aa) throw new Error("The disc's boot image is no FAT volume");

  say("Loaded GRUB from the disc");
  return runGrub(context, (path) => load(read, path), CONFIG);
}

async function load(read: ReadAt, path: string): Promise<Fetched> {
  const file = await findFile(read, path);
  if (!file) throw new Error(`The disc has no ${path}`);
  const hash = createHash("sha512");
  let body: Buffer | undefined;
  for (let done = 0; done < file.size; done += READ_BYTES) {
    const piece = await read({ offset: file.offset + done, size: Math.min(READ_BYTES, file.size - done) });
    hash.update(piece);
    body ??= piece;
  }
  return { url: `cd:${path}`, sizeBytes: file.size, sha512: hash.digest("hex"), body: body ?? Buffer.alloc(0) };
}
