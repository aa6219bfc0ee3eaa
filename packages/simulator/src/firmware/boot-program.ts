import type { BootContext } from "../boot-context.ts";
import { bootGrub } from "../grub/network.ts";
import { fetchHttp } from "../http.ts";
import { runIpxe } from "../ipxe/ipxe.ts";
import { bootDisc } from "../media/disc.ts";
import { biosDhcp, biosTftp } from "./bios-rom.ts";
import { askBootFile } from "./dhcp-client.ts";
import { checkSignature, driverOf, isShim } from "./efi-program.ts";
import type { Handover } from "./handover.ts";
import { overTftpPath } from "./tftp-path.ts";
import { uefiDhcp, uefiTftp } from "./uefi-rom.ts";

/** A network boot, up to what its loader leaves the machine to. Rejects if firmware or the loader gives up. */
export async function runBootProgram(context: BootContext): Promise<Handover> {
  const { hardware, link, quirks, say, signal } = context;
  const isBios = hardware.firmware === "bios";
  const file = await askBootFile(context, isBios ? biosDhcp : uefiDhcp, "rom");
  const isHttp = hardware.firmware === "uefi-http";
  if (isHttp && file.endsWith(".iso")) return bootDiscImage(context, new URL(file));
  const program = isHttp
    ? (await fetchHttp(new URL(file), signal, { link })).body
    : await overTftpPath(context, (server) =>
        isBios ? biosTftp(server, file, signal, link.address) : uefiTftp(context, server, file),
      );

  // An EFI program starts with "MZ". A BIOS program is bare machine code, of which only a script is a sure sign against.
  const start = program.toString("latin1", 0, 2);
  if (isBios ? ["", "MZ", "#!"].includes(start) : start !== "MZ") {
    throw new Error(`${file} is not a program for ${isBios ? "a BIOS" : "UEFI"}`);
  }
  say(`Loaded ${file} (${program.length} bytes)`);
  if (isBios) return runIpxe(context);

  checkSignature(context, file, program);
  if (quirks.nicNeeds !== "nothing" && quirks.nicNeeds !== driverOf(program)) {
    throw new Error(`${file} found no network interface`);
  }
  if (!isShim(program)) return runIpxe(context);
  if (isHttp) throw new Error("GRUB has no HTTP, so it cannot find its config");
  return bootGrub(context, file);
}

/** HTTP boot asks for the size, and then keeps the whole image in memory as a disc. */
async function bootDiscImage(context: BootContext, url: URL): Promise<Handover> {
  const { link, signal } = context;
  await fetchHttp(url, signal, { link, method: "HEAD" });
  const { body } = await fetchHttp(url, signal, { link, keptBytes: Infinity });
  return bootDisc(context, ({ offset, size }) => Promise.resolve(body.subarray(offset, offset + size)));
}
