import type { Registry } from "@ingot/service";
import { Counter, Gauge } from "prom-client";
import type { BlockCache } from "./block-cache.ts";

export function exportBlockMetrics(cache: BlockCache, registry: Registry): void {
  new Gauge({
    name: "ingot_boot_file_cache_bytes",
    help: "Memory that holds parts of kernels and initrds.",
    registers: [registry],
    collect() {
      this.set(cache.bytesHeld);
    },
  });
  new Counter({
    name: "ingot_boot_file_read_bytes_total",
    help: "Bytes of kernels and initrds that were read from disk, because memory did not hold them.",
    registers: [registry],
    collect() {
      this.reset();
      this.inc(cache.bytesRead);
    },
  });
}
