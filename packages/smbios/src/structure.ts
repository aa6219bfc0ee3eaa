import { END_OF_TABLE, HEADER_LENGTH } from "./layout.ts";

const TERMINATOR = Buffer.alloc(2);

/** One record of a table. Older versions have shorter records, so a field past the end reads as 0 or "". */
export class Structure {
  readonly #fields: Buffer;
  readonly #strings: string[];

  constructor(fields: Buffer = Buffer.alloc(0), strings: string[] = []) {
    this.#fields = fields;
    this.#strings = strings;
  }

  get type(): number {
    return this.number(0, 1);
  }

  bytes(offset: number, length: number): Buffer | undefined {
    return offset + length <= this.#fields.length ? this.#fields.subarray(offset, offset + length) : undefined;
  }

  number(offset: number, width: 1 | 2 | 4): number {
    return this.bytes(offset, width)?.readUIntLE(0, width) ?? 0;
  }

  /** Looks up each named string field. */
  text<Name extends string>(offsets: Record<Name, number>): Record<Name, string> {
    const entries = Object.entries<number>(offsets).map(([name, offset]) => {
      const value = this.#strings[this.number(offset, 1) - 1]?.trim() ?? "";
      // Sidero reports this filler as empty, and ServerClasses written for it match on that.
      return [name, value.toLowerCase() === "to be filled by o.e.m." ? "" : value];
    });
    return Object.fromEntries(entries) as Record<Name, string>;
  }
}

/** Reads up to the end marker or the first damaged record: firmware often leaves rubbish after the last one. */
export function readStructures(table: Buffer): Structure[] {
  const structures: Structure[] = [];
  for (let start = 0; ;) {
    const length = table[start + 1] ?? 0;
    if (length < HEADER_LENGTH || table[start] === END_OF_TABLE) return structures;
    const end = table.indexOf(TERMINATOR, start + length);
    if (end < 0) return structures;
    const strings = table.toString("utf8", start + length, end).split("\0");
    structures.push(new Structure(table.subarray(start, start + length), strings));
    start = end + TERMINATOR.length;
  }
}
