#!/usr/bin/env node
import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { bundleOptions } from "./options.ts";

await rm(bundleOptions.outdir, { recursive: true, force: true });
await build(bundleOptions);
