export type ImageFault = "ImageInvalid" | "ChecksumMismatch" | "DiskTooSmall";

/** The message names the cause and the remedy. */
export class ImageError extends Error {
  override readonly name = "ImageError";
  readonly reason: ImageFault;

  constructor(reason: ImageFault, message: string) {
    super(message);
    this.reason = reason;
  }
}

export const invalid = (message: string): ImageError => new ImageError("ImageInvalid", message);
