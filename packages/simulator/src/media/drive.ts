import type { ReadAt } from "@ingot/iso";
import type { BootContext } from "../boot-context.ts";
import { fetchHttp } from "../http.ts";

/** Like a BMC's virtual drive, this keeps nothing: each read is a request of its own, for a range. */
export function driveOf({ link, signal }: BootContext, media: () => string | undefined): ReadAt {
  const imageUrl = media();
  return async ({ offset, size }) => {
    if (!imageUrl || media() !== imageUrl) throw new Error("The virtual CD drive is empty, or its disc was changed");
    if (size === 0) return Buffer.alloc(0);
    const headers = { range: `bytes=${offset}-${offset + size - 1}` };
    const { body, sizeBytes } = await fetchHttp(new URL(imageUrl), signal, { link, headers });
    if (sizeBytes !== size) throw new Error(`The virtual CD asked for ${size} bytes, and was sent ${sizeBytes}`);
    return body;
  };
}
