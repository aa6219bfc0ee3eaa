import { createHash } from "node:crypto";
import { fetchTftp } from "@ingot/tftp";
import type { BootContext } from "../boot-context.ts";
import { checkSignature, isNetworkGrub } from "../firmware/efi-program.ts";
import type { Handover } from "../firmware/handover.ts";
import { overTftpPath } from "../firmware/tftp-path.ts";
import { atPrompt, type ReadFile, runGrub } from "./grub.ts";

/** What shim and GRUB do after firmware has loaded shim by TFTP, as the file `shimName`. */
export async function bootGrub(context: BootContext, shimName: string): Promise<Handover> {
  const { link, network, quirks, say, signal } = context;
  const download = (file: string, options: { blksize: number; tsize?: 0; windowsize?: number }): Promise<Buffer> =>
    overTftpPath(context, (server) => fetchTftp({ ...server, file, signal, localAddress: link.address, options }));

  // The real shim takes 512 bytes at a time, which would only make tests slow.
  const grubName = shimName.replace(/[^/]*$/, "grubx64.efi");
  const grub = await download(grubName, { blksize: 1468, windowsize: 16 });
  checkSignature(context, grubName, grub);
  if (!isNetworkGrub(grub)) throw new Error(`${grubName} is no GRUB with TFTP`);
  say(`Loaded ${grubName} (${grub.length} bytes)`);

  const read: ReadFile = async (path) => {
    const body = await download(path, { blksize: 1024, tsize: 0 });
    const url = `tftp://${network.tftp.host}:${network.tftp.port}${path}`;
    return { url, body, sizeBytes: body.length, sha512: createHash("sha512").update(body).digest("hex") };
  };
  return quirks.grubLacksServer ? atPrompt : runGrub(context, read, "/grub/grub.cfg");
}
