/** A test keeps this equal to the root package.json, which a bundled service cannot read. */
export const version = "0.1.0";
