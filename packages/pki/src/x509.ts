// The library reads decorator metadata as it loads. Neither a split bundle nor Jest keeps static imports in order.
await import("reflect-metadata");

export const x509 = await import("@peculiar/x509");
