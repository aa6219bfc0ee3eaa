import { join } from "node:path";
import { FileImage, type Image } from "./image.ts";
import { MemoryImage } from "./memory-image.ts";

/** Gives a machine's disk image by name: a blank one at first, and then the same bytes whenever it is asked again. */
export type Shelf = (name: string, sizeBytes: number) => Image;

export function openShelf({ dir, cachesDisks = false }: { dir?: string; cachesDisks?: boolean }): Shelf {
  if (dir !== undefined && !cachesDisks) return (name, sizeBytes) => new FileImage(join(dir, name), sizeBytes);

  const images = new Map<string, MemoryImage>();
  return (name, sizeBytes) => {
    const path = dir === undefined ? undefined : new FileImage(join(dir, name), sizeBytes).path;
    const image = images.get(name) ?? new MemoryImage(path);
    images.set(name, image);
    image.resize(sizeBytes);
    return image;
  };
}
