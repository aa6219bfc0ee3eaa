// Images that other programs have made.
import { execFileSync } from "node:child_process";
import { createCipheriv, createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { findProgram, type ProgramName } from "@ingot/local-cluster";

export const mib = 1024 * 1024;

export const sha256 = (bytes: Uint8Array): string => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

export async function runProgram(name: ProgramName, args: string[], input?: Uint8Array | string): Promise<Buffer> {
  return execFileSync(await findProgram(name), args, { input, maxBuffer: 2 ** 30, stdio: "pipe" });
}

/** The same for the same seed, and no compressor can shrink it. */
export function noise(length: number, seed: string): Buffer {
  return createCipheriv("aes-256-ctr", createHash("sha256").update(seed).digest(), Buffer.alloc(16)).update(
    Buffer.alloc(length),
  );
}

interface Layout {
  label?: "gpt" | "dos";
  sizeMib?: number;
  seed?: string;
}

/** A disk with an ESP and a root partition, which holds noise, text and zeros, and ends one MiB before the disk does. */
export async function rawImage(dir: string, { label = "gpt", sizeMib = 8, seed = "" }: Layout = {}): Promise<Buffer> {
  const bytes = Buffer.alloc(sizeMib * mib);
  noise(mib + 70_001, seed).copy(bytes, 2 * mib);
  bytes.fill(`some text ${seed}\n`, (sizeMib - 2) * mib, (sizeMib - 1) * mib);
  const path = join(dir, "made.raw");
  await writeFile(path, bytes);
  await runProgram("sfdisk", ["--quiet", path], `label: ${label}\n1MiB,1MiB,U\n2MiB,${sizeMib - 3}MiB,L\n`);
  return readFile(path);
}

export async function asQcow2(dir: string, raw: Buffer, ...options: string[]): Promise<Buffer> {
  const [from, to] = [join(dir, "from.raw"), join(dir, "to.qcow2")];
  await writeFile(from, raw);
  await runProgram("qemu-img", ["convert", "-f", "raw", "-O", "qcow2", ...options, from, to]);
  return readFile(to);
}

/** By format. The qcow2 is compressed, as distributions publish it. */
export const packers = {
  raw: (_: string, raw: Buffer) => Promise.resolve(raw),
  gzip: (_: string, raw: Buffer) => Promise.resolve(gzipSync(raw)),
  xz: (_: string, raw: Buffer) => runProgram("xz", ["-1", "-c"], raw),
  zstd: (_: string, raw: Buffer) => runProgram("zstd", ["-c"], raw),
  qcow2: (dir: string, raw: Buffer) => asQcow2(dir, raw, "-c"),
};
