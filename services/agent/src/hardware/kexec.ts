import { type FileHandle, open, rm } from "node:fs/promises";
import { getSystemErrorName } from "node:util";
import type { Kexec } from "@ingot/agent-core";
import koffi, { type KoffiFunc } from "koffi";

const KEXEC_FILE_LOAD = process.arch === "arm64" ? 294 : 320;
const NO_INITRD = 4;
const REBOOT_INTO_LOADED_KERNEL = 0x45584543;

const libc = koffi.load("libc.so.6");
// Of the two calls that load a kernel, only this one is allowed under Secure Boot, where it checks the signature.
const syscall = libc.func(
  "long syscall(long number, long kernel, long initrd, long length, void *text, long flags)",
) as KoffiFunc<(number: number, kernel: number, initrd: number, length: number, text: Buffer, flags: number) => number>;
const reboot = libc.func("int reboot(int command)") as KoffiFunc<(command: number) => number>;

const refusal = (what: string): Error => new Error(`Linux refused to ${what}: ${getSystemErrorName(-koffi.errno())}`);

/** A file in memory that is gone once it is closed. Linux reads none that is still open for writing. */
async function spool(path: string, parts: AsyncIterable<Uint8Array>[]): Promise<FileHandle> {
  try {
    {
      await using file = await open(path, "w");
      for (const part of parts) {
        // Each archive of an initramfs starts at a multiple of four.
        await file.write(Buffer.alloc(-(await file.stat()).size & 3));
        for await (const chunk of part) await file.appendFile(chunk);
      }
    }
    return await open(path);
  } finally {
    await rm(path, { force: true });
  }
}

export const kexec: Kexec = {
  async load({ kernel, initrds, commandLine }) {
    await using kernelFile = await spool("/tmp/kernel", [kernel]);
    await using initrdFile = await spool("/tmp/initrd", initrds);
    const text = Buffer.from(`${commandLine}\0`);
    const flags = initrds.length === 0 ? NO_INITRD : 0;
    if (syscall(KEXEC_FILE_LOAD, kernelFile.fd, initrdFile.fd, text.length, text, flags) < 0)
      throw refusal("load the kernel");
  },
  start() {
    reboot(REBOOT_INTO_LOADED_KERNEL);
    return Promise.reject(refusal("start the kernel"));
  },
};
