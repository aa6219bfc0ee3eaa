export { type Extent, readExtents, sizeOf } from "./extents.ts";
export { fatVolume } from "./fat.ts";
export { bootableIso, type Iso } from "./iso9660.ts";
export { findBootImage, findFile, type Place, type ReadAt } from "./read.ts";
