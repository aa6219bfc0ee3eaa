export const maxManifestBytes = 16 * 2 ** 20;

export const limits = {
  depth: 100,
  objects: 10_000,
  /** In one document. The parser holds several hundred bytes for each. */
  tokens: 1_500_000,
  /** What aliases may add to a text, in characters. It grows with the text, so that small files cannot add up. */
  aliased: (length: number): number => Math.min(20 * length + 4096, maxManifestBytes),
  /** The characters that a value counts for besides its own, so that empty ones are not free. */
  valueWeight: 16,
};
