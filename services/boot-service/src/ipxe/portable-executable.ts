interface Section {
  /** Where its entry in the section table is. */
  header: number;
  address: number;
  fileOffset: number;
  fileSize: number;
}

const pe32Plus = 0x20b;
const [certificates, relocations] = [4, 5];
const initializedReadWrite = 0xc0000040;
const relocate64Bits = 0xa000;

const alignUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** Just enough of a 64-bit EFI program's format to add data to it. Throws a RangeError if the file is malformed. */
export class PortableExecutable {
  readonly machine: number;
  readonly #file: Buffer;
  readonly #optional: number;
  readonly #sections: Section[];

  constructor(file: Buffer) {
    const header = file.readUInt32LE(0x3c);
    this.#file = file;
    this.#optional = header + 24;
    this.machine = file.readUInt16LE(header + 4);
    if (file.readUInt16LE(this.#optional) !== pe32Plus) throw new RangeError("It is not a 64-bit program.");
    const table = this.#optional + file.readUInt16LE(header + 20);
    this.#sections = Array.from({ length: file.readUInt16LE(header + 6) }, (_, index) => {
      const at = table + 40 * index;
      const field = (offset: number): number => file.readUInt32LE(at + offset);
      return { header: at, address: field(12), fileSize: field(16), fileOffset: field(20) };
    });
  }

  #directory(index: number): number {
    return this.#optional + 112 + 8 * index;
  }

  #last(): Section {
    const last = this.#sections.at(-1);
    if (!last) throw new RangeError("It has no section.");
    return last;
  }

  /** Whether it is unsigned, is linked for address 0 with a sound alignment, and ends with its last section. */
  get extensible(): boolean {
    const { fileOffset, fileSize } = this.#last();
    const signed = this.#file.readUInt32LE(this.#directory(certificates) + 4) > 0;
    const base = this.#file.readBigUInt64LE(this.#optional + 24);
    const alignments = [32, 36].map((offset) => this.#file.readUInt32LE(this.#optional + offset));
    if (alignments.some((alignment) => alignment === 0 || alignment > 65_536)) return false;
    return !signed && base === 0n && fileOffset + fileSize === this.#file.length;
  }

  /** Where the data given to `extend` will be. */
  get nextAddress(): number {
    return this.#last().address + this.#last().fileSize;
  }

  addressOf(offset: number): number {
    const section = this.#sections.find(
      (each) => offset >= each.fileOffset && offset < each.fileOffset + each.fileSize,
    );
    if (!section) throw new RangeError("An offset is in no section.");
    return section.address + offset - section.fileOffset;
  }

  offsetOf(address: number): number {
    const section = this.#sections.find((each) => address >= each.address && address < each.address + each.fileSize);
    if (!section) throw new RangeError("An address is in no section.");
    return section.fileOffset + address - section.address;
  }

  /** A copy with writable `data` at its end, in which the loader relocates the pointers at the addresses given. */
  extend(data: Buffer, pointers: number[]): Buffer {
    const old = this.#file;
    const entry = this.#directory(relocations);
    const start = this.offsetOf(old.readUInt32LE(entry));
    const blocks = pointers.map((address) => {
      const block = Buffer.alloc(12);
      block.writeUInt32LE(address - (address % 4096), 0);
      block.writeUInt32LE(block.length, 4);
      block.writeUInt16LE(relocate64Bits + (address % 4096), 8);
      return block;
    });
    const table = Buffer.concat([old.subarray(start, start + old.readUInt32LE(entry + 4)), ...blocks]);

    // The header has no room for another section, so the last one grows.
    const last = this.#last();
    const tableAt = alignUp(data.length, 8);
    const size = alignUp(last.fileSize + tableAt + table.length, old.readUInt32LE(this.#optional + 36));
    const file = Buffer.concat([old, data, Buffer.alloc(tableAt - data.length), table], last.fileOffset + size);
    file.writeUInt32LE(size, last.header + 8);
    file.writeUInt32LE(size, last.header + 16);
    file.writeUInt32LE(initializedReadWrite, last.header + 36);
    file.writeUInt32LE(alignUp(last.address + size, old.readUInt32LE(this.#optional + 32)), this.#optional + 56);
    file.writeUInt32LE(this.nextAddress + tableAt, entry);
    file.writeUInt32LE(table.length, entry + 4);
    return file;
  }
}
