export { bootEntry, describesEntry, findLoader, placedInBootOrder } from "./boot-entry.ts";
export { findKernel } from "./boot-menu.ts";
export { ImageError } from "./errors.ts";
export type { Files } from "./files.ts";
export { fitToDisk, requireRoom } from "./fit.ts";
export { imageFormats, type ImageFormat } from "./formats.ts";
export { openImage, type OpenImage } from "./open-image.ts";
export { headBytes, readPartitionTable, type Partition } from "./partition-table.ts";
export type { Piece, Source } from "./source.ts";
