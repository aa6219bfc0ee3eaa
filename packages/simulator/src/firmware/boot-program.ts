import type { BootContext } from "../boot-context.ts";
import { fetchHttp } from "../http.ts";
import { biosDhcp, biosTftp } from "./bios-rom.ts";
import { askBootFile } from "./dhcp-client.ts";
import { uefiDhcp, uefiTftp } from "./uefi-rom.ts";

/** Firmware's part of a network boot. Rejects unless what it is given is a program that it could run. */
export async function loadBootProgram(context: BootContext): Promise<void> {
  const { hardware, link, network, say, signal } = context;
  const isBios = hardware.firmware === "bios";
  const file = await askBootFile(context, isBios ? biosDhcp : uefiDhcp, "rom");
  const program =
    hardware.firmware === "uefi-http"
      ? (await fetchHttp(new URL(file), signal, { link })).body
      : await (isBios ? biosTftp : uefiTftp)(network.tftp, file, signal, link.address);

  // An EFI program starts with "MZ". A BIOS program is bare machine code, of which only a script is a sure sign against.
  const start = program.toString("latin1", 0, 2);
  if (isBios ? ["", "MZ", "#!"].includes(start) : start !== "MZ") {
    throw new Error(`${file} is not a program for ${isBios ? "a BIOS" : "UEFI"}`);
  }
  say(`Loaded ${file} (${program.length} bytes)`);
}
