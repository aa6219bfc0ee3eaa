import { posix } from "node:path";

/** By absolute path. Folders are made for whatever they hold, so only empty ones need an entry. */
export type Archive = Map<string, Entry>;
type Entry = { kind: "file"; content: Uint8Array; executable?: boolean } | { kind: "folder" };

const MAGIC = "070701";
const TYPE_BITS = { file: 0o100000, folder: 0o040000 };

/** The "newc" format that the kernel unpacks. Root owns every entry and none has a date, so the bytes repeat. */
export function* encodeCpio(archive: Archive): Generator<Uint8Array> {
  const entries = new Map(archive);
  for (const path of archive.keys()) {
    for (let folder = posix.dirname(path); folder !== "/"; folder = posix.dirname(folder)) {
      entries.set(folder, { kind: "folder" });
    }
  }
  // The kernel makes no missing parent, and a parent sorts before its children.
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [index, [path, entry]] of sorted.entries()) {
    const permissions = entry.kind === "file" && !entry.executable ? 0o644 : 0o755;
    const content = entry.kind === "file" ? entry.content : new Uint8Array();
    yield* record(index + 1, path.slice(1), TYPE_BITS[entry.kind] | permissions, content);
  }
  yield* record(0, "TRAILER!!!", 0, new Uint8Array());
}

function* record(inode: number, name: string, mode: number, content: Uint8Array): Generator<Uint8Array> {
  // Inode, mode, owner, group, links, date, size, four device numbers, the name's size and a checksum.
  const fields = [inode, mode, 0, 0, 1, 0, content.length, 0, 0, 0, 0, Buffer.byteLength(name) + 1, 0];
  const header = Buffer.from(`${MAGIC}${fields.map((field) => field.toString(16).padStart(8, "0")).join("")}${name}\0`);
  for (const part of [header, content]) {
    if (part.length > 0) yield part;
    if (part.length % 4 !== 0) yield new Uint8Array(4 - (part.length % 4));
  }
}
