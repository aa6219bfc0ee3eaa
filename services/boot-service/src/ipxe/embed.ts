// iPXE takes a built-in script only from its compiler, but the script names an endpoint that is known only at
// start-up. So the finished program is given one here. Only data is changed, never an instruction.
import { PortableExecutable } from "./portable-executable.ts";

/** UEFI builds since 2022 fetch this file from wherever they came from, and run it. */
export const autoexecName = "autoexec.ipxe";

/** The one place where these bytes are, given in hex with ?? for any byte and * for up to 16. */
function findCode(program: Buffer, pattern: string): number | undefined {
  const wildcards: Record<string, string> = { "??": "[^]", "*": "[^]{0,16}" };
  const source = pattern.split(" ").map((byte) => wildcards[byte] ?? `\\x${byte}`);
  const [match, another] = program.toString("latin1").matchAll(new RegExp(source.join(""), "g"));
  return another ? undefined : match?.index;
}

/** Where every PXE ROM loads its program. */
const pxeLoadAddress = 0x7c00;

/**
 * A BIOS build runs its command line as a script. It asks its loader for one, and notes the address in a variable that
 * is not compressed. A ROM has none to give, which leaves the variable as the file has it.
 */
function embedForBios(program: Buffer, script: string): Buffer | undefined {
  // Call PXENV_FILE_CMDLINE; skip the rest if that fails or gives nothing; else store the buffer's address.
  const asking = "bb e8 00 e8 ?? ?? 72 ?? a1 ?? ?? 85 c0 74 ?? 66 c1 e6 04 66 81 c6 ?? ?? ?? ?? 66 89 36";
  const code = findCode(program, asking);
  if (code === undefined) return undefined;
  const variable = program.readUInt16LE(code + asking.split(" ").length);
  if (program.readUInt32LE(variable) !== 0) return undefined;

  const patched = Buffer.concat([program, Buffer.from(`${script}\0`)]);
  patched.writeUInt32LE(pxeLoadAddress + program.length, variable);
  return patched;
}

/** iPXE's `struct image` on x64, in the builds that are too old for autoexec.ipxe. */
const image = { references: 0, list: 16, name: 40, flags: 48, data: 64, length: 72, type: 80, size: 96 };
const registeredAndTrusted = 0b101;

const pointerTo = (address: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(address)).buffer);

/** The address of iPXE's description of scripts, which begins with a pointer to the word "script". */
function findScriptType(program: Buffer, pe: PortableExecutable): number | undefined {
  const uses = [...program.toString("latin1").matchAll(/script\0/g)]
    .map(({ index }) => program.indexOf(pointerTo(pe.addressOf(index))))
    .filter((offset) => offset >= 0);
  const [use, another] = uses;
  return use === undefined || another !== undefined ? undefined : pe.addressOf(use);
}

/** A UEFI build runs the first entry of its list of images, if there is one. This puts a script on that list. */
function embedForUefi(program: Buffer, script: string): Buffer | undefined {
  const pe = new PortableExecutable(program);
  if (pe.machine !== 0x8664 || !pe.extensible) return undefined;
  // Load the list's first entry; if that is not the list itself, step back to the image, and jump to run it.
  const code = findCode(program, "48 8b 3d ?? ?? ?? ?? 48 8d 05 ?? ?? ?? ?? 48 39 c7 74 ?? * 48 83 ef 10 * e9");
  const type = findScriptType(program, pe);
  if (code === undefined || type === undefined) return undefined;
  const list = pe.addressOf(code + 7) + program.readInt32LE(code + 3);
  const listAt = pe.offsetOf(list);
  const empty = Buffer.concat([pointerTo(list), pointerTo(list)]);
  if (!program.subarray(listAt, listAt + empty.length).equals(empty)) return undefined;

  const [name, base] = ["ingot\0", pe.nextAddress];
  const data = Buffer.concat([Buffer.alloc(image.size), Buffer.from(name + script)]);
  const pointers: [field: number, target: number][] = [
    [image.list, list],
    [image.list + 8, list],
    [image.name, base + image.size],
    [image.data, base + image.size + name.length],
    [image.type, type],
  ];
  for (const [field, target] of pointers) pointerTo(target).copy(data, field);
  // So many that iPXE never frees it, since it is not on the heap.
  data.writeInt32LE(1000, image.references);
  data.writeUInt32LE(registeredAndTrusted, image.flags);
  data.writeUInt32LE(Buffer.byteLength(script), image.length);

  const patched = pe.extend(
    data,
    pointers.map(([field]) => base + field),
  );
  // The loader relocates these two already.
  for (const end of [listAt, listAt + 8]) pointerTo(base + image.list).copy(patched, end);
  return patched;
}

/** An iPXE program that runs `script` when it starts, or undefined if this build cannot be made to. */
export function withScript(program: Buffer, script: string): Buffer | undefined {
  try {
    if (program.toString("latin1", 0, 2) !== "MZ") return embedForBios(program, script);
    const fetchesIt = program.includes(autoexecName) || program.includes(autoexecName, 0, "utf16le");
    return fetchesIt ? program : embedForUefi(program, script);
  } catch (error) {
    // Something in the file points outside it.
    if ((error as Error).name === "RangeError") return undefined;
    throw error;
  }
}
