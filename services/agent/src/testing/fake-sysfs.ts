import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { tempDir } from "@ingot/local-cluster";

type Files = Record<string, string | Uint8Array>;

export interface FakeSysfs extends AsyncDisposable {
  path: string;
  write(folder: string, files: Files): void;
  /** Puts a device under devices/PARENT and links it from `listed`, such as "block/sda", as the kernel does. */
  add(listed: string, files: Files, parent?: string): void;
  remove(path: string): void;
}

/** A tree in a temporary folder that is laid out like /sys. */
export function fakeSysfs(): FakeSysfs {
  const folder = tempDir();
  const { path } = folder;

  function write(under: string, files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      const file = join(path, under, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, typeof content === "string" ? `${content}\n` : content);
    }
  }

  return {
    ...folder,
    write,
    add(listed, files, parent = "pci0000:00") {
      const device = join("devices", parent, basename(listed));
      write(device, files);
      mkdirSync(dirname(join(path, listed)), { recursive: true });
      symlinkSync(join(path, device), join(path, listed));
    },
    remove: (doomed) => rmSync(join(path, doomed), { recursive: true }),
  };
}
