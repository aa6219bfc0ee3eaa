// The program of a sandbox. Its parent imports it only to ask where it is: a module that is imported dynamically gets
// a file of its own in a bundle, so the answer holds there as it does in the source.
export const entryFile = import.meta.filename;

if (import.meta.main) void import("./serve.ts");
