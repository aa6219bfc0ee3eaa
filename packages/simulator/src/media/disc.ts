import { createHash } from "node:crypto";
import { findBootImage, findFile, type ReadAt } from "@ingot/iso";
import type { BootContext } from "../boot-context.ts";
import type { Handover } from "../ipxe/ipxe.ts";
import type { Download } from "../records.ts";

const CONFIG = "/boot/grub/grub.cfg";
const READ_BYTES = 1 << 20;

/** What firmware, shim and GRUB do with a disc, as far as Ingot's own go. Rejects if it cannot be booted. */
export async function bootDisc({ hardware, say }: BootContext, read: ReadAt): Promise<Handover> {
  const bootImage = await findBootImage(read);
  if (!bootImage || hardware.firmware === "bios") throw new Error("The disc has nothing that this firmware can boot");
  const bootSector = await read({ offset: bootImage.offset, size: 512 });
  if (bootSector.readUInt16BE(510) !== 0x55aa) throw new Error("The disc's boot image is no FAT volume");

  const config = await findFile(read, CONFIG);
  const script = config ? (await read(config)).toString() : "";
  const [kernel, ...args] = argumentsOf("linux", script);
  if (kernel === undefined) throw new Error(`The disc's ${CONFIG} starts no kernel`);
  say("Loaded GRUB from the virtual CD");

  const handover = {
    kind: "kernel" as const,
    commandLine: [`BOOT_IMAGE=${kernel}`, ...args].map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" "),
    kernel: await load(read, kernel),
    initrds: new Array<Download>(),
  };
  for (const initrd of argumentsOf("initrd", script)) handover.initrds.push(await load(read, initrd));
  return handover;
}

function argumentsOf(command: string, script: string): string[] {
  const [, words = ""] = new RegExp(`^\\s*(?:if )?${command}((?: '[^']*')+)(?:; then)?$`, "m").exec(script) ?? [];
  return [...words.matchAll(/'([^']*)'/g)].map(([, word = ""]) => word);
}

async function load(read: ReadAt, path: string): Promise<Download> {
  const file = await findFile(read, path);
  if (!file) throw new Error(`The disc has no ${path}`);
  const hash = createHash("sha512");
  for (let done = 0; done < file.size; done += READ_BYTES) {
    hash.update(await read({ offset: file.offset + done, size: Math.min(READ_BYTES, file.size - done) }));
  }
  return { url: `cd:${path}`, sizeBytes: file.size, sha512: hash.digest("hex") };
}
